// Where this computer keeps daily backups, and what it has yet to erase from them.

import { existsSync, rmdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, intersection, isEqual, union } from 'es-toolkit';
import { z } from 'zod';
import { coded } from '#shared/base/errors';
import { entriesOf, makeFolder, syncFolders, syncFoldersNow } from '../../system/files';
import { hashOf, randomId } from '../../system/hash';
import { rmSync } from '../../system/held-files';
import { backupErasingFolder, type Home, settingsPath } from '../../system/home';
import { readSettings, settingsFile } from '../../system/settings-file';
import type { Library } from '../library/library';
import { libraryIdOf, lineageOf } from '../library/lineage';
import { assertOutside } from '../library/own-files';

const SUBFOLDER = 'Backscroll backups';
const SET_NAME = /^[0-9a-f]{16}$/;

const place = z.object({
  /** The folder of a `BackupSet`. */
  path: z.string(),
  /** Whatever its library has been known by. Any one of them may change, or be lost. */
  library: z.array(z.string()),
  /** Another library's, which was restored into this one. It is erased from, and otherwise left alone. */
  isBorrowed: z.boolean().optional(),
});
export type Place = z.infer<typeof place>;

const schema = z.object({
  daily: z.boolean().default(true),
  folder: z.string().optional(),
  places: z.array(place).default([]),
  /** When the last backup was made, which its drive cannot say while it is away. */
  last: z.number().optional(),
});
type BackupSettings = z.infer<typeof schema>;

/** Reading creates no file, so a computer that has never backed up has none. */
export function backupSettings(home: Home): BackupSettings {
  return existsSync(settingsPath(home, 'backups'))
    ? readSettings(home, 'backups', schema, 'Backing up')
    : schema.parse({});
}

export function changeBackupSettings(home: Home, changes: Partial<BackupSettings>): void {
  const saved = backupSettings(home);
  if (!isEqual(saved, { ...saved, ...changes })) settingsFile(home, 'backups').set(changes);
}

const usualFolder = (home: Home): string => join(dirname(home.defaultLibrary), 'backups');

export const backupFolder = (home: Home): string => backupSettings(home).folder ?? usualFolder(home);

/** Backups go in a folder of their own, whose absence tells that their drive is away. */
export async function chooseBackupFolder(library: Library, chosen: string): Promise<void> {
  assertOutside(library, chosen);
  const { home } = library;
  const folder =
    chosen === usualFolder(home) || chosen.endsWith(SUBFOLDER) ? chosen : join(chosen, SUBFOLDER);
  await makeFolder(folder);
  changeBackupSettings(home, { folder });
}

const namesOf = (library: Library): string[] => [
  library.root,
  libraryIdOf(library.root) ?? lineageOf(library),
  lineageOf(library),
];

const setsIn = (folder: string): string[] =>
  entriesOf(folder).flatMap(({ name }) => (SET_NAME.test(name) ? join(folder, name) : []));

/** Every set that may hold this library's chats, whether or not its drive is here. */
export function placesOf(library: Library): Place[] {
  const { places } = backupSettings(library.home);
  const names = namesOf(library);
  // Only this computer writes in its usual folder, so what is unknown there is from before its settings were lost.
  const forgotten = setsIn(usualFolder(library.home)).filter((path) => !places.some(isAt(path)));
  return [
    ...forgotten.map((path) => ({ path, library: names })),
    ...places.filter((each) => intersection(each.library, names).length > 0),
  ];
}

const isAt = (path: string) => (each: Place) => each.path === path;

/** The sets in the backups' folder that other libraries or computers made. */
export function otherSets(library: Library): string[] {
  const own = placesOf(library).filter(({ isBorrowed }) => !isBorrowed);
  return setsIn(backupFolder(library.home)).filter((path) => !own.some(isAt(path)));
}

/** Where the next backup goes. It is recorded first, so that erasing knows of all that is ever written. */
export async function currentPlace(library: Library): Promise<string> {
  const { home } = library;
  const folder = backupFolder(home);
  if (folder !== usualFolder(home) && !existsSync(folder)) throw coded('backupFolderMissing', { folder });
  assertOutside(library, folder);
  const own = placesOf(library).findLast(({ path, isBorrowed }) => !isBorrowed && dirname(path) === folder);
  const path = own?.path ?? join(folder, randomId());
  const others = backupSettings(home).places.filter((each) => each.path !== path || each.isBorrowed);
  changeBackupSettings(home, {
    places: [...others, { path, library: union(own?.library ?? [], namesOf(library)) }],
  });
  await makeFolder(path);
  return path;
}

/** Once a chat has come from a set, erasing that chat has to reach the set. */
export function borrowPlace(library: Library, path: string): void {
  if (placesOf(library).some(isAt(path))) return;
  const borrowed = { path, library: namesOf(library), isBorrowed: true };
  changeBackupSettings(library.home, { places: [...backupSettings(library.home).places, borrowed] });
}

/** For a set that has nothing left in it. */
export function forgetPlace(home: Home, path: string): void {
  rmSync(path, { recursive: true, force: true });
  syncFoldersNow([dirname(path)]);
  noteErased(home, path, dueForErasing(home, path));
  changeBackupSettings(home, { places: backupSettings(home).places.filter((each) => each.path !== path) });
}

const dueFolder = (home: Home, set: string): string => join(backupErasingFolder(home), hashOf(set));

/** Stands for a file that is no chat, among what is to be erased. */
export const keyOfFile = (path: string): string => hashOf('path', path);

/** Stands for what a chat holds of an agent's work above a level. */
export const keyOfWork = (chat: string, keep: string): string => `${keep}-${chat}`;

/** Notes that chats or files must go from every backup. A note is an empty file, which a full disk can take. */
export async function markForErasing(library: Library, keys: string[]): Promise<void> {
  for (const { path } of placesOf(library)) {
    const folder = dueFolder(library.home, path);
    await makeFolder(folder);
    for (const key of keys) writeFileSync(join(folder, key), '', { mode: 0o600 });
    await syncFolders([folder]);
  }
}

export const dueForErasing = (home: Home, set: string): string[] =>
  entriesOf(dueFolder(home, set)).map(({ name }) => name);

export function noteErased(home: Home, set: string, keys: string[]): void {
  for (const key of keys) rmSync(join(dueFolder(home, set), key), { force: true });
  // Only an empty folder goes. If another erasing loses its folder to this, it fails and is done again.
  for (const folder of [dueFolder(home, set), backupErasingFolder(home)]) attempt(() => rmdirSync(folder));
}

/** The sets, of any library, that have something to erase. */
export function setsToEraseFrom(home: Home): string[] {
  if (!existsSync(backupErasingFolder(home))) return [];
  const known = backupSettings(home).places.map(({ path }) => path);
  return union(known, setsIn(usualFolder(home))).filter((set) => dueForErasing(home, set).length > 0);
}
