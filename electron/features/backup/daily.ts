// The backups that are made without being asked for: when, how many are kept, and what Settings shows of them.

import { existsSync } from 'node:fs';
import { attempt, attemptAsync, union, uniqBy } from 'es-toolkit';
import { coded, errorMessage } from '#shared/base/errors';
import { localTime, nameKey } from '#shared/base/text';
import type { BackupContents, BackupList, ListedBackup } from '#shared/ipc/backups';
import {
  backupFolder,
  backupSettings,
  changeBackupSettings,
  currentPlace,
  dueForErasing,
  forgetPlace,
  otherSets,
  placesOf,
} from '../../store/backups/backup-places';
import { type Backup, BackupSet } from '../../store/backups/backup-set';
import { copyLibrary } from '../../store/backups/copy-library';
import { chatsAmong, eraseFromSet, withBackups } from '../../store/backups/erase-backups';
import type { Library } from '../../store/library/library';
import { filesToBackUp } from '../../store/library/own-files';
import { reconcile } from '../../store/library/reconcile';
import { privateIds } from '../../store/privacy/privacy';
import { hashOf } from '../../system/hash';
import { settingsToBackUp } from './backup-settings';

const KEPT = { days: 7, weeks: 4, months: 6 };
const WEEK_MS = 7 * 86_400_000;
const MOST_CHATS_LISTED = 100;

const dayOf = ({ time }: { time: string }): string => localTime(time).slice(0, 10);

/** Makes today's backup unless there is one, or nothing yet to put in it. */
export async function backUpIfDue(library: Library): Promise<void> {
  const today = dayOf({ time: new Date().toISOString() });
  if (!backupSettings(library.home).daily) return;
  if (ownBackups(library).some(({ backup }) => dayOf(backup) === today)) return;
  const { files, failures } = filesToBackUp(library);
  // Its marker is all that a new library has.
  if (files.length + failures.size > 1) await backUpNow(library);
}

export async function backUpNow(library: Library): Promise<void> {
  const { home } = library;
  await reconcile(library);
  await withBackups(home, async () => {
    const set = new BackupSet(await currentPlace(library));
    // Before copying, or a chat that was erased and then imported again would be taken out of this one too.
    await eraseFromSet(home, set.folder);
    const earlier = set.backups();
    const time = new Date().toISOString();
    const [failure, made] = await attemptAsync(async () => {
      const { files, failed } = await copyLibrary(library, set, earlier[0]);
      const [problem, settings] = attempt(() => settingsToBackUp(home));
      if (problem) failed.push({ source: 'settings.json', reason: errorMessage(problem) });
      return set.save({
        time,
        chats: chatsAmong(files).length,
        lists: await set.addLists(files),
        private: attempt(() => privateIds(library))[1],
        settings: settings ?? undefined,
        failed,
      });
    });
    if (made) {
      changeBackupSettings(home, { last: Date.parse(time) });
      return rotate(library, set.folder, made);
    }
    // Gives back the room that the attempt took.
    await set.keepOnly(earlier).catch(() => {});
    throw failure;
  });
}

interface Found {
  set: BackupSet;
  backup: Backup;
}

/** The newest first. A set that cannot be read just now stops no other. */
function backupsIn(folders: string[]): Found[] {
  return folders
    .map((folder) => new BackupSet(folder))
    .flatMap((set) => (attempt(() => set.backups())[1] ?? []).map((backup) => ({ set, backup })))
    .sort((a, b) => b.backup.time.localeCompare(a.backup.time));
}

const ownSets = (library: Library): string[] =>
  placesOf(library).flatMap(({ path, isBorrowed }) => (isBorrowed ? [] : path));

const ownBackups = (library: Library): Found[] => backupsIn(ownSets(library));

/** Of backups that are given newest first. Only periods that have one count, so time away costs none. */
export function worthKeeping<Dated extends { time: string }>(backups: Dated[]): Dated[] {
  const days = uniqBy(backups, dayOf).slice(0, KEPT.days).map(dayOf);
  const weekOf = (backup: Dated): number => Math.floor(Date.parse(dayOf(backup)) / WEEK_MS);
  return union(
    backups.filter((backup) => days.includes(dayOf(backup))),
    union(
      uniqBy(backups, weekOf).slice(0, KEPT.weeks),
      uniqBy(backups, (backup) => dayOf(backup).slice(0, 7)).slice(0, KEPT.months),
    ),
  );
}

/** Those in a folder that was used before take their turn with the rest, and the folder goes with the last. */
async function rotate(library: Library, current: string, made: Backup): Promise<void> {
  const all = ownBackups(library);
  // A clock that was once set ahead must not cost the backup that was just made.
  const kept = new Set([made, ...worthKeeping(all.map(({ backup }) => backup))].map(({ name }) => name));
  for (const [set, found] of Map.groupBy(all, (each) => each.set)) {
    const staying = found.flatMap(({ backup }) => (kept.has(backup.name) ? backup : []));
    const [failure] = await attemptAsync(async () => {
      await set.keepOnly(staying);
      if (staying.length === 0) forgetPlace(library.home, set.folder);
    });
    if (failure && set.folder === current) throw failure;
  }
}

const idOf = ({ set, backup }: Found): string => hashOf(set.folder, backup.name);

const allBackups = (library: Library): Found[] => backupsIn(union(ownSets(library), otherSets(library)));

export function findBackup(library: Library, id: string): Found {
  const found = allBackups(library).find((each) => idOf(each) === id);
  if (!found) throw coded('backupGone');
  return found;
}

export function listBackups(library: Library): BackupList {
  const { home } = library;
  const own = ownSets(library);
  const listed = (found: Found): ListedBackup => {
    const { time, chats, failed } = found.backup;
    return { id: idOf(found), time, chats, failed, isOwn: own.includes(found.set.folder) };
  };
  return {
    daily: backupSettings(home).daily,
    folder: backupFolder(home),
    backups: allBackups(library).map(listed),
    erasingIn: placesOf(library).flatMap(({ path }) =>
      dueForErasing(home, path).length > 0 ? { path, isAway: !existsSync(path) } : [],
    ),
  };
}

/** The latest of a backup's chats that have these words in their title. */
export function chatsInBackup(library: Library, id: string, query: string): BackupContents {
  const { set, backup } = findBackup(library, id);
  const erased = new Set(dueForErasing(library.home, set.folder));
  const words = nameKey(query).split(/\s+/);
  const chats = chatsAmong(set.filesOf(backup))
    .map(({ id, title = '', updated = '' }) => ({ id, title, updated }))
    .filter(({ id, title }) => !erased.has(id) && words.every((word) => nameKey(title).includes(word)))
    .sort((a, b) => b.updated.localeCompare(a.updated));
  return {
    total: chats.length,
    chats: chats.slice(0, MOST_CHATS_LISTED).map((chat) => ({ ...chat, isHere: library.index.has(chat.id) })),
  };
}
