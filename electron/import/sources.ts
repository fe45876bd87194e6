import { createReadStream, readFileSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Problem } from '#shared/import-report';
import { errorMessage } from '#shared/text';
import { MOST_FILES } from '../formats/limits';
import { type SourceFile, UNNAMED } from '../formats/reader';

export const TOO_MANY_FILES = `It holds more than ${MOST_FILES.toLocaleString('en')} files.`;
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
export async function filesUnder(
  root: string,
  signal?: AbortSignal,
): Promise<{ files: SourceFile[]; problems: Problem[] }> {
  const files: SourceFile[] = [];
  const problems: Problem[] = [];
  async function visit(folder: string, shownAs: string): Promise<void> {
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      signal?.throwIfAborted();
      const [location, path] = [join(folder, entry.name), `${shownAs}/${entry.name}`];
      try {
        if (entry.isDirectory() && !SKIPPED_FOLDERS.includes(entry.name)) await visit(location, path);
        // A hidden `.tmp` file is a save that never finished.
        else if (entry.isFile() && !/^\..*\.tmp$/.test(entry.name)) files.push(diskFile(location, path));
      } catch (error) {
        problems.push({ source: path, reason: errorMessage(error) });
      }
      if (files.length > MOST_FILES) throw new Error(TOO_MANY_FILES);
    }
  }
  await visit(root, basename(root));
  return { files: files.sort((a, b) => (a.path < b.path ? -1 : 1)), problems };
}
