import { createReadStream, type Dirent, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { attempt } from 'es-toolkit';
import { coded, errorMessage } from '#shared/base/errors';
import type { Problem } from '#shared/import-report';
import { MOST_FILES } from '../../formats/reading/limits';
import { type SourceFile, UNNAMED } from '../../formats/reading/reader';
import type { Tree } from '../../system/walk-tree';
import { walkSteps } from '../../system/walk-tree';

export const tooManyFiles = (): Error => coded('tooManyFiles', { limit: MOST_FILES.toLocaleString('en') });
const SKIPPED_FOLDERS = ['.git', 'node_modules', '__MACOSX'];
const CHUNK_BYTES = 256 * 1024;

export interface DiskFile extends SourceFile {
  location: string;
}

export function diskFile(location: string, shownAs: string): DiskFile {
  const { size, mtime } = statSync(location);
  const file: DiskFile = {
    location,
    path: shownAs,
    size,
    modified: mtime,
    // Setting up a stream costs more than reading a small file.
    open: async () =>
      size < CHUNK_BYTES
        ? chunksOf(bytesOf(file))
        : createReadStream(location, { highWaterMark: CHUNK_BYTES }),
  };
  return file;
}

let lastRead: { file: DiskFile; bytes: Buffer } | undefined;

/** A file is opened several times in a row, to tell its format and then to read it. */
function bytesOf(file: DiskFile): Buffer {
  if (lastRead?.file !== file) lastRead = { file, bytes: readFileSync(file.location) };
  return lastRead.bytes;
}

export function pastedFile(text: string): SourceFile {
  const bytes = Buffer.from(text);
  return { path: UNNAMED, size: bytes.length, modified: new Date(), open: async () => chunksOf(bytes) };
}

async function* chunksOf(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

/** Links are not followed. What cannot be listed is a problem, and costs only itself. */
export async function filesInFolder(
  root: string,
  signal?: AbortSignal,
): Promise<{ files: SourceFile[]; problems: Problem[] }> {
  // A hidden `.tmp` file is a save that never finished.
  const skips = (entry: Dirent): boolean =>
    entry.isDirectory() ? SKIPPED_FOLDERS.includes(entry.name) : /^\..*\.tmp$/.test(entry.name);
  // A home folder or a network drive takes long to list, and a request to cancel has to get through.
  const pause = (): Promise<void> => letOthersRun(undefined, { signal });
  const tree: Tree = { files: [], folders: [], failures: new Map() };
  for (const _ of walkSteps(root, { skips, links: 'skip', most: MOST_FILES }, tree)) await pause();
  if (tree.files.length > MOST_FILES) throw tooManyFiles();
  const shown = (path: string): string => `${basename(root)}/${path}`;
  const files: SourceFile[] = [];
  for (const path of tree.files.sort()) {
    await pause();
    const [error, file] = attempt(() => diskFile(join(root, path), shown(path)));
    if (file) files.push(file);
    else tree.failures.set(path, errorMessage(error));
  }
  return { files, problems: [...tree.failures].map(([path, reason]) => ({ source: shown(path), reason })) };
}
