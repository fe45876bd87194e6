import { existsSync, lstatSync, readFileSync, type Stats, statSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import type { Chat } from '#shared/chat/schema';
import type { StampedFile } from '../../system/files';
import {
  isInside,
  isLeftover,
  type Stamp,
  stampFrom,
  stampOf,
  syncFolders,
  writeDurably,
} from '../../system/files';
import { hashOf } from '../../system/hash';
import { rm, whenFree } from '../../system/held-files';
import type { Tree } from '../../system/walk-tree';
import { walkTree } from '../../system/walk-tree';
import { isBeingErased } from './leftovers';
import type { Locked } from './library';
import type { LibraryFolder } from './location';

/** Hidden names, which include `..` and `.git`, and names that some system reads as another. */
const ODD_PART = /^$|^\.|^git~\d|[. ]$|[\\:\p{Cc}]/iu;

const isPlain = (path: string): boolean => !path.split('/').some((part) => ODD_PART.test(part));

export const isChatPath = (path: string): boolean => /^chats\/(.*\/)?[^./][^/]*\.json$/i.test(path);

export const isNotePath = (path: string): boolean => path.startsWith('memory/');

/** Whether a file in a folder of the library is a chat or a memory note. */
export function isIndexed(folder: string, name: string): boolean {
  return !name.startsWith('.') && name.toLowerCase().endsWith(isNotePath(`${folder}/`) ? '.md' : '.json');
}

/** The folders whose files travel under their own paths. */
export const FILE_FOLDERS = ['memory', 'prompts', 'skills'];

export const isFilePath = (path: string): boolean =>
  FILE_FOLDERS.some((folder) => path.startsWith(`${folder}/`)) && isPlain(path);

export const recordPath = (id: string): string => `deleted/${id}.json`;

export const recordedId = (path: string): string | undefined =>
  /^deleted\/([0-9a-f]{16})\.json$/.exec(path)?.[1];

/** Throws if a link below the library's own folders would lead a read or a write elsewhere. */
export function readOwnFile(
  { root }: LibraryFolder,
  path: string,
): { bytes: Buffer; stamp: Stamp; mode: number } | undefined {
  const parts = path.split('/');
  for (let depth = 2; depth <= parts.length; depth++) {
    const stats = lstatSync(join(root, ...parts.slice(0, depth)), { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) throw coded('behindLink');
    if (stats?.isFile() && depth === parts.length)
      return { stamp: stampFrom(stats), mode: stats.mode & 0o777, bytes: readFileSync(join(root, path)) };
  }
  return undefined;
}

/** Paths in the library. A file that no message names does not travel. */
export function attachmentsOf({ id, messages }: Chat): string[] {
  const files = messages.flatMap(({ attachments = [] }) => attachments.flatMap(({ file }) => file ?? []));
  return [...new Set(files)].map((file) => `attachments/${id}/${file}`);
}

/** For showing to the user, or to another program. */
export const locationOf = ({ root }: LibraryFolder, path = ''): string => join(root, path);

export const stampIn = ({ root }: LibraryFolder, path: string): Stamp | null => stampOf(join(root, path));

export const statIn = ({ root }: LibraryFolder, path: string): Stats | undefined =>
  statSync(join(root, path), { throwIfNoEntry: false });

/** On macOS and Windows, two names that differ in case lead to one file. So do two normal forms on macOS. */
export function isSameFile({ root }: LibraryFolder, path: string, other: string | undefined): boolean {
  if (other === undefined) return false;
  const [a, b] = [path, other].map((each) => attempt(() => lstatSync(join(root, each), { bigint: true }))[1]);
  return !!a && a.ino === b?.ino;
}

/** What is written inside would be taken for chats and notes, and copied by the next backup. */
export function assertOutside({ root }: LibraryFolder, folder: string): void {
  if (isInside(root, folder)) throw coded('folderInsideLibrary');
}

export function writeOwnFile(
  { root }: Locked,
  path: string,
  data: string | Uint8Array,
  expected?: Stamp | null,
  mode?: number,
): Promise<void> {
  return writeDurably(join(root, path), data, expected, mode);
}

export async function removeOwnFile({ root }: Locked, path: string): Promise<void> {
  if (!existsSync(join(root, path))) return;
  await rm(join(root, path));
  await syncFolders([dirname(join(root, path))]);
}

/** Removes files that nothing has touched since they were read. */
export async function removeUnchanged(library: Locked, files: StampedFile[]): Promise<void> {
  const folders: string[] = [];
  for (const { path, stamp } of files) {
    const file = join(library.root, path);
    await whenFree(() => {
      if (stampOf(file) !== stamp) return;
      unlinkSync(file);
      folders.push(dirname(file));
    });
  }
  await syncFolders(folders);
}

/** All that a backup holds. Git's own data is left to git. */
export function filesToBackUp({ root }: LibraryFolder): Tree {
  return walkTree(root, { skips: ({ name }) => name === '.git' || isLeftover(name) || isBeingErased(name) });
}

export function readToBackUp(
  { root }: LibraryFolder,
  path: string,
): { bytes: Buffer; mtime: Date; mode: number } {
  const { mtime, mode } = statSync(join(root, path));
  return { bytes: readFileSync(join(root, path)), mtime, mode };
}

/** By their files' names alone, which is quick and nearly always right. */
export function likelyIdsIn(library: LibraryFolder): string[] {
  return ownFilesIn(library, ['chats']).files.map(
    (path) => /[0-9a-f]{16}(?=[^/]*$)/.exec(path)?.[0] ?? hashOf('path', path),
  );
}

/** Hidden files and links are left out. */
export const ownFilesIn = ({ root }: LibraryFolder, tops: string[]): Tree =>
  walkTree(root, { tops, links: 'skip', skips: ({ name }) => name.startsWith('.') });

export function readStamped(
  { root }: LibraryFolder,
  path: string,
): (StampedFile & { bytes: Buffer; modified: string }) | undefined {
  // Stamped before reading: if it changes in between, the stamp is the stale one and it is read again.
  const stats = statSync(join(root, path), { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  const bytes = readFileSync(join(root, path));
  return { path, stamp: stampFrom(stats), bytes, modified: stats.mtime.toISOString() };
}
