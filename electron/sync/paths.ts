import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import type { Chat } from '#shared/chat/schema';
import { entriesOf, type Stamp, stampFrom } from '../system/files';
import { leave, type Round } from './round';

/** Hidden names, which include `..` and `.git`, and names that some system reads as another. */
const ODD_PART = /^$|^\.|^git~\d|[. ]$|[\\:\p{Cc}]/iu;

const isPlain = (path: string): boolean => !path.split('/').some((part) => ODD_PART.test(part));

export const isChatPath = (path: string): boolean => /^chats\/(.*\/)?[^./][^/]*\.json$/i.test(path);

/** Notes and skills, which travel under their own paths. */
export const isFilePath = (path: string): boolean => /^(memory|skills)\//.test(path) && isPlain(path);

export const recordPath = (id: string): string => `deleted/${id}.json`;

export const recordedId = (path: string): string | undefined =>
  /^deleted\/([0-9a-f]{16})\.json$/.exec(path)?.[1];

/** Links are not followed. A folder that cannot be read is reported, and stops nothing else. */
export function filesUnder(round: Round, folder: string): string[] {
  const [error, entries] = attempt(() => entriesOf(join(round.library.root, folder)));
  if (error) leave(round, folder, error);
  return (entries ?? []).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.name.startsWith('.')) return [];
    return entry.isDirectory() ? filesUnder(round, path) : entry.isFile() ? [path] : [];
  });
}

/** Throws if a link below the library's own folders would lead a read or a write elsewhere. */
export function readOwnFile(
  root: string,
  path: string,
): { bytes: Buffer; stamp: Stamp; mode: number } | undefined {
  const parts = path.split('/');
  for (let depth = 2; depth <= parts.length; depth++) {
    const stats = lstatSync(join(root, ...parts.slice(0, depth)), { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) throw new Error('It is behind a link here, and sync follows none.');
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
