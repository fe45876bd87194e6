import {
  closeSync,
  type Dirent,
  existsSync,
  fsync,
  fsyncSync,
  mkdirSync,
  open,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { promisify } from 'node:util';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { coded, errorCode } from '#shared/base/errors';
import { withoutCase } from '#shared/base/text';
import { rm, rmSync, whenFree } from './held-files';

const flush = promisify(fsync);
const create = promisify(open);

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
  const temporary = join(dirname(path), temporaryName());
  try {
    await flushed(await create(temporary, 'wx', mode), data);
    await whenFree(() => {
      // No await between the check and the rename, to keep the gap as small as it can be.
      if (expected !== undefined && stampOf(path) !== expected)
        throw coded('fileChanged', { name: basename(path) });
      renameSync(temporary, path);
    });
    return stampFrom(statSync(path));
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw error;
  }
}

/** Writes, flushes and closes. Unlike creating and flushing, the rest is quicker than a trip to another thread. */
async function flushed(descriptor: number, data?: string | Uint8Array): Promise<void> {
  try {
    if (data !== undefined) writeFileSync(descriptor, data);
    await flush(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Hidden, and marked with its process, so that what a kill leaves behind can be told from work in hand. */
export function temporaryName(): string {
  return `.${process.pid}-${crypto.randomUUID()}.backscroll.tmp`;
}

/** Whether a name is one that `replaceFile` leaves behind when it is killed. */
export function isLeftover(name: string): boolean {
  return name.endsWith('.backscroll.tmp');
}

/** Whether it is a temporary file of a process that has ended. */
export function isAbandoned(name: string): boolean {
  if (!isLeftover(name)) return false;
  try {
    return !process.kill(Number.parseInt(name.slice(1), 10), 0);
  } catch (error) {
    return errorCode(error) !== 'EPERM';
  }
}

/** Makes renames and removals in these folders survive a power cut. */
export async function syncFolders(folders: Iterable<string>): Promise<void> {
  if (process.platform === 'win32') return; // Windows cannot open a folder to flush it.
  await Promise.all([...new Set(folders)].map(async (path) => flushed(openSync(path, 'r'))));
}

/** `syncFolders`, for code that cannot wait. */
export function syncFoldersNow(folders: string[]): void {
  if (process.platform === 'win32') return;
  for (const path of folders) {
    const descriptor = openSync(path, 'r');
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }
}

export async function makeFolder(path: string): Promise<void> {
  const nearest = nearestExisting(path);
  if (!existsSync(nearest)) throw coded('driveMissing', { drive: nearest });
  const firstCreated = mkdirSync(path, { recursive: true, mode: 0o700 });
  if (!firstCreated) return;
  const parents = [dirname(path)];
  for (let at = dirname(path); at !== nearest && at !== dirname(at); at = dirname(at))
    parents.push(dirname(at));
  await syncFolders(parents);
}

export async function writeDurably(
  path: string,
  data: string | Uint8Array,
  expected?: Stamp | null,
  mode?: number,
): Promise<void> {
  await makeFolder(dirname(path));
  await replaceFile(path, data, expected, mode);
  await syncFolders([dirname(path)]);
}

/** They stay removed through a power cut. One that is not there is passed over. */
export async function removeDurably(paths: string[]): Promise<void> {
  await Promise.all(paths.map((path) => rm(path, { force: true })));
  await syncFolders(paths.map((path) => dirname(path)).filter(existsSync));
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

/** `path` is relative to the library, with forward slashes. */
export interface StampedFile {
  path: string;
  stamp: Stamp;
}

/** Whether a path, which need not exist yet, is in a folder once links are followed. */
export function isInside(folder: string, path: string): boolean {
  const nearest = nearestExisting(path);
  return existsSync(nearest) && isWithin(realPath(folder), realPath(nearest));
}

/** On Windows a drive may be missing too. Then it gives that drive's root. */
export const nearestExisting = (path: string): string =>
  existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));

/**
 * Without links, and spelt as on the disk, which on macOS only the system's own call finds out. On Windows that
 * call fails on some drives, and `isWithin` ignores case.
 */
export const realPath = (path: string): string =>
  process.platform === 'win32' ? realpathSync(path) : realpathSync.native(path);

/** For comparing paths that need not exist. On macOS and Windows, all spellings of a path lead to one place. */
export function pathKey(path: string): string {
  if (process.platform === 'linux') return path;
  return withoutCase(process.platform === 'win32' ? path.replaceAll('\\', '/') : path);
}

/** The same by their names alone. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** A decoder for a file that starts with these bytes: UTF-8, or what its byte-order mark says. */
export function decoderFor(start: Uint8Array, options?: { fatal: boolean }): TextDecoder {
  return new TextDecoder(getBOMEncoding(start) ?? 'utf-8', options);
}

export function decodeText(bytes: Uint8Array, options?: { fatal: boolean }): string {
  return decoderFor(bytes, options).decode(bytes);
}

/** Trimming drops the byte-order mark that some editors add. */
export function readJson<Content = Record<string, unknown>>(path: string): Content {
  return JSON.parse(readFileSync(path, 'utf8').trim());
}
