import { lstatSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { attempt, attemptAsync } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import type { Chat } from '#shared/chat/schema';
import { entriesOf, syncFolders } from '../../system/files';
import { rename, rm, rmSync } from '../../system/held-files';
import { isSqliteError } from '../../system/sqlite';
import { newChat } from '../chats/new-chat';
import { erasingSteps } from '../index/remnants';
import { eraseVectors } from '../meaning/vectors';
import { readChatFile } from './chat-file';
import {
  BEING_ERASED,
  isBeingErased,
  namesBeingErased,
  remnantsFlag,
  sweepHome,
  sweepLibrary,
} from './leftovers';
import type { Eraser, Library, OtherFile } from './library';
import { followFiles } from './reconcile';
import { formerPath, isInTrash, listedId, setAside, trashPath } from './trash-files';
import { likelyId, unreadableChats } from './unreadable';

const ERASE_GROUP_BYTES = 16_000_000;

/** Erases all that is in the Trash. */
export function emptyTrash(library: Library, erasers?: Eraser[]): Promise<void> {
  return erase(library, () => true, erasers);
}

/** Erases those of these chats that are in the Trash. */
export function eraseChats(library: Library, ids: string[]): Promise<void> {
  const chosen = new Set<string | undefined>(ids);
  return erase(library, (name) => chosen.has(listedId(name)) || chosen.has(idIn(library.root, name)));
}

/** For good: with their attachments, their other traces and their words in the index. */
async function erase(
  library: Library,
  isChosen: (name: string) => boolean,
  erasers?: Eraser[],
): Promise<void> {
  await library.locked(async (library) => {
    const trash = join(library.root, 'trash');
    const chosen = entriesOf(trash).filter(({ name }) => !isBeingErased(name) && isChosen(name));
    // Takes no room, and from here on the erasing is finished whatever happens.
    for (const { name } of chosen) await rename(join(trash, name), join(trash, `.${name}${BEING_ERASED}`));
    if (chosen.length === 0) return;
    await syncFolders([trash]);
    library.announce({ type: 'lists' });
  });
  await finishErasing(library, erasers);
}

/** Carries on with what was begun, here or by a process that was killed or ran out of room. */
export async function finishErasing(library: Library, given?: Eraser[]): Promise<void> {
  const erasers = given ?? (await library.erasers());
  await replacingFullIndex(library, () => followFiles(library));
  const failures: unknown[] = [];
  await library.locked(async (library) => {
    const { root, index } = library;
    const unreadable = unreadableChats(library);
    const names = namesBeingErased(root);
    // A chat that is also in the list, as after a kill, or still in the Trash, keeps what belongs to it.
    const files = names.flatMap((name) => {
      const id = idIn(root, name);
      return id && !index.has(id) && !isInTrash(library, id) && !unreadable.has(id)
        ? { id, path: `trash/${name}` }
        : [];
    });
    for (const { id } of files) await rm(join(root, 'attachments', id), { recursive: true, force: true });
    for (const chats of readTrashed(library, files)) {
      for (const erase of erasers) {
        const [failure] = await attemptAsync(async () => erase(library, chats));
        if (failure) failures.push(failure);
      }
    }
    const others = names.flatMap(asOtherFile);
    for (const erase of others.length > 0 ? erasers : [])
      await erase.others?.(library, others).catch((error) => failures.push(error));
    sweepLibrary(library);
    sweepHome(library);
    // The files say what is still to be erased.
    if (failures.length > 0) return;
    await willEraseRemnants(library);
    // One may be missing, or be another program's and closed to us.
    await Promise.allSettled(foldersWithTraces(library).map((folder) => syncFolders([folder])));
    for (const name of names) await rm(join(root, 'trash', name), { recursive: true, force: true });
    if (names.length > 0) await syncFolders([join(root, 'trash')]);
  });
  // While the index's remnants are still flagged, so that after a kill this is done again.
  for (const { afterwards } of erasers) await afterwards?.(library);
  await eraseRemnants(library);
  if (failures.length > 0) throw failures[0];
}

/** Gets all that has been removed from the index out of its files, and its vectors too. Saves go on meanwhile. */
export async function eraseRemnants(library: Library): Promise<void> {
  await replacingFullIndex(library, async () => {
    flagRemnants(library);
    await eraseVectors(library);
    const steps = erasingSteps(library.index);
    const step = (): boolean => {
      flagRemnants(library);
      if (!steps.next().done) return false;
      rmSync(remnantsFlag(library.home), { force: true });
      return true;
    };
    while (!(await library.lock.hold(step))) await letOthersRun();
  });
}

/** Where erasers remove files. A draft or a checkpoint that went earlier could come back in a power cut too. */
function foldersWithTraces({ root, home }: Library): string[] {
  const own = entriesOf(home.state).flatMap((entry) =>
    entry.isDirectory() ? join(home.state, entry.name) : [],
  );
  return [join(root, 'attachments'), ...own];
}

/** Call it before words leave a file, so that after a kill or a power cut they leave the index too. */
export async function willEraseRemnants(library: Library): Promise<void> {
  flagRemnants(library);
  await syncFolders([library.home.state]);
}

/** If even an empty file has no room, the erasing goes on without it. */
function flagRemnants({ home }: Library): void {
  attempt(() => writeFileSync(remnantsFlag(home), '', { mode: 0o600 }));
}

/** An index that is damaged, or has no room to change, is removed with all its words and made anew. */
async function replacingFullIndex(library: Library, work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!isSqliteError(error, 'full') && !isSqliteError(error, 'damaged')) throw error;
    library.keeper.markDamaged();
    await followFiles(library);
    await work();
  }
}

function idIn(root: string, name: string): string | undefined {
  return /^\.?([0-9a-f]{16})\.json/.exec(name)?.[1] ?? likelyId({ root }, `trash/${name}`);
}

function asOtherFile(erasing: string): OtherFile[] {
  const name = erasing.slice(1, -BEING_ERASED.length);
  const inTrash = `trash/${name}`;
  if (inTrash === trashPath(listedId(name))) return [];
  return [{ path: `trash/${erasing}`, places: [inTrash, formerPath(inTrash)] }];
}

/** In groups of bounded size, however large the Trash is. */
function* readTrashed({ root }: Library, files: { id: string; path: string }[]): Generator<Chat[]> {
  let group: Chat[] = [];
  let bytes = 0;
  for (const { id, path } of files) {
    // Even an unreadable one has traces that go by its id.
    group.push({ ...(readChatFile({ root }, path)?.chat ?? newChat('')), id });
    bytes += lstatSync(join(root, path)).size;
    if (bytes < ERASE_GROUP_BYTES) continue;
    yield group;
    group = [];
    bytes = 0;
  }
  if (group.length > 0) yield group;
}

/** Moves a file that is not a readable chat to the Trash, as it is. One that can be read by now stays. */
export async function discardUnreadable(library: Library, path: string): Promise<void> {
  if (!library.index.problemAt(path)) throw coded('notUnreadable', { path });
  await followFiles(library);
  await library.locked(async (library) => {
    if (!library.index.problemAt(path)) return;
    if (lstatSync(join(library.root, path)).isDirectory()) throw coded('unreadableFolder', { path });
    await setAside(library, path);
  });
  await followFiles(library);
  library.announce({ type: 'lists' });
}
