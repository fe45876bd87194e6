// The Trash holds chats under their ids, and under other names whatever else was put there.

import { existsSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { entriesOf, makeFolder, syncFolders } from '../../system/files';
import { hashOf } from '../../system/hash';
import { rename } from '../../system/held-files';
import type { Library, Locked } from './library';

const ID_IN_NAME = /^[0-9a-f]{16}(?=\.json$)/;
const SET_ASIDE = /^unreadable-\d+-/;

/** A file that is not named for a chat gets an id from its name, to be listed, restored and erased by. */
export const listedId = (name: string): string => ID_IN_NAME.exec(name)?.[0] ?? hashOf('trash', name);

/** Paths by id. */
export function filesInTrash({ root }: Library): Map<string, string> {
  const names = entriesOf(join(root, 'trash')).flatMap(({ name }) => (name.startsWith('.') ? [] : name));
  return new Map(names.map((name) => [listedId(name), `trash/${name}`]));
}

/** Moves a file to the Trash as it is, under a name that says where it was. */
export async function setAside({ root }: Locked, path: string): Promise<void> {
  await makeFolder(join(root, 'trash'));
  const name = `unreadable-${Date.now()}-${path.replaceAll('/', '%2F')}`;
  await rename(join(root, path), join(root, 'trash', name));
}

/** Where a file in the Trash belongs, which is among the chats unless it was a note. */
export function formerPath(path: string): string {
  const parts = posix
    .basename(path)
    .replace(SET_ASIDE, '')
    .split(/%2F|\\/);
  const [top, ...rest] = parts.filter((part) => part && !part.startsWith('.'));
  if (rest.length === 0) return `chats/${top ?? 'unnamed'}`;
  return [top === 'memory' ? top : 'chats', ...rest].join('/');
}

/** Moves a file out of the Trash as it is, and over nothing. Returns where it went. */
export async function putBack({ root }: Locked, path: string): Promise<string> {
  const { dir, name, ext } = posix.parse(formerPath(path));
  let to = `${dir}/${name}${ext}`;
  for (let copy = 2; existsSync(join(root, to)); copy++) to = `${dir}/${name}_${copy}${ext}`;
  await makeFolder(join(root, dir));
  await rename(join(root, path), join(root, to));
  await syncFolders([path, to].map((each) => dirname(join(root, each))));
  return to;
}

export const trashPath = (id: string): string => `trash/${id}.json`;

export const isInTrash = ({ root }: Library, id: string): boolean => existsSync(join(root, trashPath(id)));
