import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, join, resolve, sep } from 'node:path';
import { openPromise } from 'yauzl';
import type { SourceFile } from '../formats/reader';
import { errorCode } from '../system/files';

/** The files that one path stands for. */
export interface Bundle extends Disposable {
  files: SourceFile[];
  /** A folder or an archive, in which some files are expected to hold no conversations. */
  isContainer: boolean;
}

export async function openBundle(given: string): Promise<Bundle> {
  const path = resolve(given);
  const stats = await stat(path).catch((error) => {
    throw errorCode(error) === 'ENOENT' ? new Error('There is no such file or folder.') : error;
  });
  if (stats.isDirectory()) return { files: await filesUnder(path), isContainer: true, [Symbol.dispose]() {} };
  const file = await diskFile(path, basename(path));
  return (await isZip(file)) ? openZip(path) : { files: [file], isContainer: false, [Symbol.dispose]() {} };
}

async function diskFile(path: string, shownAs: string): Promise<SourceFile> {
  const { size, mtime } = await stat(path);
  return {
    path: shownAs,
    size,
    modified: mtime,
    open: async () => createReadStream(path, { highWaterMark: 256 * 1024 }),
  };
}

async function filesUnder(folder: string): Promise<SourceFile[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const shown = (path: string): string => (basename(folder) + path.slice(folder.length)).replaceAll(sep, '/');
  // A hidden `.tmp` file is a save that never finished.
  return Promise.all(
    paths
      .filter((path) => !/^\..*\.tmp$/.test(basename(path)))
      .sort()
      .map((path) => diskFile(path, shown(path))),
  );
}

async function isZip(file: SourceFile): Promise<boolean> {
  for await (const bytes of await file.open())
    return bytes[0] === 0x50 && bytes[1] === 0x4b && (bytes[2] ?? 9) < 9;
  return false;
}

/** Entries are streamed and never unpacked, so their names cannot steer a write. */
async function openZip(path: string): Promise<Bundle> {
  const zip = await openPromise(path, { autoClose: false });
  const files: SourceFile[] = [];
  for await (const entry of zip.eachEntry()) {
    if (entry.fileName.endsWith('/')) continue;
    files.push({
      path: `${basename(path)}/${entry.fileName}`,
      size: entry.uncompressedSize,
      modified: entry.getLastModDate(),
      open: () => zip.openReadStreamPromise(entry),
    });
  }
  return { files, isContainer: true, [Symbol.dispose]: () => zip.close() };
}
