import { createReadStream, type Dirent, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { attempt } from 'es-toolkit';
import { coded, errorMessage } from '#shared/base/errors';
import type { Problem } from '#shared/import-report';
import { MOST_FILES } from '../../formats/reading/limits';
import { type SourceFile, UNNAMED } from '../../formats/reading/reader';
import { walkTree } from '../../system/walk-tree';

export const tooManyFiles = (): Error => coded('tooManyFiles', { limit: MOST_FILES.toLocaleString('en') });
const SKIPPED_FOLDERS = ['.git', 'node_modules', '__MACOSX'];
const CHUNK_BYTES = 256 * 1024;

export interface DiskFile extends SourceFile {
  location: string;
}

export function diskFile(location: string, shownAs: string): DiskFile {
  const { size, mtime } = statSync(location);
  return {
    location,
    path: shownAs,
    size,
    modified: mtime,
    // Setting up a stream costs more than reading a small file.
    open: async () =>
      size < CHUNK_BYTES
        ? chunksOf(readFileSync(location))
        : createReadStream(location, { highWaterMark: CHUNK_BYTES }),
  };
}

export function pastedFile(text: string): SourceFile {
  const bytes = Buffer.from(text);
  return { path: UNNAMED, size: bytes.length, modified: new Date(), open: async () => chunksOf(bytes) };
}

async function* chunksOf(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

/** Links are not followed. What cannot be listed is a problem, and costs only itself. */
export function filesInFolder(root: string): { files: SourceFile[]; problems: Problem[] } {
  // A hidden `.tmp` file is a save that never finished.
  const skips = (entry: Dirent): boolean =>
    entry.isDirectory() ? SKIPPED_FOLDERS.includes(entry.name) : /^\..*\.tmp$/.test(entry.name);
  const { files: paths, failures } = walkTree(root, { skips, links: 'skip', most: MOST_FILES });
  if (paths.length > MOST_FILES) throw tooManyFiles();
  const shown = (path: string): string => `${basename(root)}/${path}`;
  const files = paths.sort().flatMap((path) => {
    const [error, file] = attempt(() => diskFile(join(root, path), shown(path)));
    if (error) failures.set(path, errorMessage(error));
    return file ?? [];
  });
  return { files, problems: [...failures].map(([path, reason]) => ({ source: shown(path), reason })) };
}
