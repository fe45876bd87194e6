import { json } from 'node:stream/consumers';
import { coded } from '#shared/base/errors';
import { asRecord, asText } from '#shared/base/json';
import { COMPACT_BUDGET, FULL_BUDGET, makeBrief } from '../../features/agents/brief';
import { mirrorFolder } from '../../features/agents/mirror/folder';
import { setMirror } from '../../features/agents/mirror/update';
import { projectOfFolder } from '../../features/projects/folders';
import type { Library } from '../../store/library/library';
import { openLibrary } from './open-library';
import type { Printing } from './output';
import { print, printResult, warn } from './output';

export async function briefCommand(
  options: Printing & { compact?: boolean; project?: string; hook?: boolean },
): Promise<void> {
  const library = await openLibrary();
  const project = options.hook ? await projectOfSession(library) : options.project;
  const budget = options.compact ? COMPACT_BUDGET : FULL_BUDGET;
  const brief = await makeBrief(library, { project }, budget);
  // A hook's standard error never reaches the agent.
  if (!options.json) brief.notices.forEach(options.hook ? print : warn);
  printResult(options, brief, () => brief.text);
}

/** The one that the session would be captured into. */
async function projectOfSession(library: Library): Promise<string | undefined> {
  const { cwd } = asRecord(await json(process.stdin).catch(() => undefined));
  return projectOfFolder(library, asText(cwd) ?? process.cwd());
}

export async function mirrorCommand(
  given: string | undefined,
  options: { off?: boolean; json?: boolean },
): Promise<void> {
  if (given && options.off) throw coded('mirrorFolderOrOff');
  const library = await openLibrary();
  if (given || options.off) await setMirror(library, given);
  const folder = mirrorFolder(library.home) ?? null;
  printResult(options, { folder }, () =>
    folder ? `Markdown copies are kept in ${folder}.` : 'No Markdown copies are kept.',
  );
}
