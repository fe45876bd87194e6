import { mirrorFolder } from '../../features/agents/mirror/folder';
import { setMirror } from '../../features/agents/mirror/update';
import { openLibrary } from './open-library';
import { printResult } from './output';

export async function mirrorCommand(
  given: string | undefined,
  options: { off?: boolean; json?: boolean },
): Promise<void> {
  if (given && options.off) throw new Error('Give a folder or --off, not both.');
  const library = await openLibrary();
  if (given || options.off) await setMirror(library, given);
  const folder = mirrorFolder(library.home) ?? null;
  printResult(options, { folder }, () =>
    folder ? `Markdown copies are kept in ${folder}.` : 'No Markdown copies are kept.',
  );
}
