import { type Dirent, readdirSync, renameSync, type Stats, statSync } from 'node:fs';
import { mkdir, open, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

/** Changes whenever a file does. */
export type Stamp = string;

export function stampFrom({ size, mtimeMs, ctimeMs, ino }: Stats): Stamp {
  return `${size} ${mtimeMs} ${ctimeMs} ${ino}`;
}

/** Null when there is no such file. */
export function stampOf(path: string): Stamp | null {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? stampFrom(stats) : null;
}

/** Something that takes no lock, such as an editor, changed the file after we read it. */
export class FileChangedError extends Error {
  constructor(readonly path: string) {
    super(`${basename(path)} was changed by another program while it was being saved.`);
  }
}

/**
 * Writes a file whole or not at all, private to the user. Call `syncFolders` afterwards to make it last.
 * `expected` is the stamp that the file must still have, or null if it must not exist.
 */
export async function replaceFile(
  path: string,
  data: string | Uint8Array,
  expected?: Stamp | null,
  mode = 0o600,
): Promise<Stamp> {
  const temporary = join(dirname(path), `.${crypto.randomUUID()}.backscroll.tmp`);
  const file = await open(temporary, 'wx', mode);
  try {
    await file.writeFile(data);
    await file.sync();
    await file.close();
    // No await between the check and the rename, to keep the gap as small as it can be.
    if (expected !== undefined && stampOf(path) !== expected) throw new FileChangedError(path);
    renameSync(temporary, path);
    return stampFrom(statSync(path));
  } catch (error) {
    await file.close();
    await rm(temporary, { force: true });
    throw error;
  }
}

/** Whether a name is one that `replaceFile` leaves behind when it is killed. */
export function isLeftover(name: string): boolean {
  return name.endsWith('.backscroll.tmp');
}

/** Makes renames and removals in these folders survive a power cut. */
export async function syncFolders(folders: Iterable<string>): Promise<void> {
  if (process.platform === 'win32') return; // Windows cannot open a folder to flush it.
  const sync = async (path: string): Promise<void> => {
    const folder = await open(path, 'r');
    await folder.sync().finally(() => folder.close());
  };
  await Promise.all([...new Set(folders)].map(sync));
}

export async function makeFolder(path: string): Promise<void> {
  const firstCreated = await mkdir(path, { recursive: true, mode: 0o700 });
  if (firstCreated) await syncFolders([dirname(firstCreated), dirname(path)]);
}

export async function writeDurably(
  path: string,
  data: string | Uint8Array,
  expected?: Stamp | null,
): Promise<void> {
  await makeFolder(dirname(path));
  await replaceFile(path, data, expected);
  await syncFolders([dirname(path)]);
}

/** A folder that does not exist has no entries; any other failure is still a failure. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw error;
  }
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}
