// Finds the coding agents' sessions on this computer. What is known of each agent is in `formats/agents/`.
import type { Dirent } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from 'es-toolkit';
import { errorMessage } from '#shared/base/errors';
import type { CaptureTool } from '#shared/capture';
import type { Problem } from '#shared/import-report';
import type { Place } from '../../formats/agents/agent-format';
import { AGENTS } from '../../formats/agents/agent-list';
import { sessionsIn } from '../../formats/agents/database';
import { walkTree } from '../../system/walk-tree';
import { type CaptureSettings, holdsAll } from './settings';

export function rootOf(settings: CaptureSettings, tool: CaptureTool): string {
  return settings.tools[tool]?.root ?? AGENTS[tool].defaultRoot();
}

/** Its root, and its other places. They need not exist. */
export const rootsOf = (tool: CaptureTool, root: string): string[] => [
  root,
  ...(AGENTS[tool].otherRoots?.() ?? []),
];

/** Where a session ran, for a tool whose transcripts do not say. */
export const placeOf = (
  settings: CaptureSettings,
  tool: CaptureTool,
  transcript: string,
): Place | undefined =>
  AGENTS[tool].folderOf?.(
    transcript,
    settings.leftOut.filter((path) => !holdsAll(path)),
  );

/** All are whole paths. */
interface Scan {
  transcripts: string[];
  /** Those on the way to transcripts. */
  folders: string[];
  /** A folder that cannot be listed, such as one left by `sudo`, costs only itself. */
  unreadable: Problem[];
}

export function scanTool(tool: CaptureTool, root: string): Scan {
  const { transcripts: pattern, folders: leading, database } = AGENTS[tool];
  const skips = (entry: Dirent, path: string): boolean =>
    !(pattern.test(path) && !entry.isDirectory()) && !(leading.test(path) && !entry.isFile());
  const files = new Set<string>();
  const folders: string[] = [];
  const unreadable: Problem[] = [];
  function orNoted<Result>(source: string, read: () => Result): Result | null {
    const [error, result] = attempt(read);
    if (error) unreadable.push({ source, reason: errorMessage(error) });
    return result;
  }
  for (const each of rootsOf(tool, root)) {
    const tree = orNoted(each, () => walkTree(each, { skips }));
    for (const path of tree?.files ?? []) files.add(join(each, path));
    for (const path of tree ? ['', ...tree.folders] : []) folders.push(join(each, path));
    for (const [path, reason] of tree?.failures ?? []) unreadable.push({ source: join(each, path), reason });
  }
  // A session may be there twice, and its plain log is the one that goes on.
  const hasPlainLog = (path: string): boolean =>
    /\.(json|jsonl\.zst|txt)$/.test(path) &&
    [path, join(dirname(path), basename(path, '.txt'), basename(path))].some((each) =>
      files.has(each.replace(/\.(json|jsonl\.zst|txt)$/, '.jsonl')),
    );
  const transcripts = [...files]
    .filter((path) => !hasPlainLog(path))
    .flatMap((path) =>
      database ? [...(orNoted(path, () => sessionsIn(database, path))?.keys() ?? [])] : path,
    );
  return { transcripts, folders, unreadable };
}
