import { join } from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { entriesOf, isLeftover, stampOf } from '../system/files';
import { isSqliteError } from '../system/sqlite';
import { hasUnfinishedErasing, removeLeftovers } from './leftovers';
import type { Library } from './library';
import { assertLibrary } from './location';
import { indexNote } from './notes';

/** Short enough that a save waiting for the lock is not noticed. */
const BATCH_MS = 40;
const ATTEMPTS = 3;

const isNotePath = (path: string): boolean => path.startsWith('memory/');

/** Whether a file in a folder of the library is a chat or a memory note. */
export function isIndexed(folder: string, name: string): boolean {
  return !name.startsWith('.') && name.toLowerCase().endsWith(isNotePath(`${folder}/`) ? '.md' : '.json');
}

/** What is under `chats/` and `memory/`, as paths relative to the library. */
export function scanChats(root: string): { files: string[]; folders: string[]; leftovers: string[] } {
  const files: string[] = [];
  const leftovers: string[] = [];
  const folders = ['chats', 'memory'];
  for (const folder of folders) {
    for (const entry of entriesOf(join(root, folder))) {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) {
        if (!entry.name.startsWith('.')) folders.push(path);
      } else if (isIndexed(folder, entry.name)) files.push(path);
      else if (isLeftover(entry.name)) leftovers.push(path);
    }
  }
  return { files, folders, leftovers };
}

export interface ReconcileOptions {
  /** Look at these files alone. */
  only?: string[];
  onProgress?: (remaining: number) => void;
}

/** `followFiles`, and then any erasing that was cut short. */
export async function reconcile(library: Library, options: ReconcileOptions = {}): Promise<number> {
  const count = await followFiles(library, options);
  if (!options.only && hasUnfinishedErasing(library)) {
    // If it fails again it stays marked for the next time, and is no reason to refuse other work.
    await (await import('./erase')).finishErasing(library).catch(() => {});
  }
  return count;
}

/** Brings the index up to date with the files, and returns how many had changed. It changes no chat. */
export async function followFiles(
  library: Library,
  { only, onProgress }: ReconcileOptions = {},
): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    const isNew = library.keeper.renew() || attempt > 1;
    const { index } = library;
    try {
      const count = await catchUp(library, { only: isNew ? undefined : only, onProgress });
      if (!library.keeper.renew() && library.index === index) return count;
    } catch (error) {
      if (!isSqliteError(error, 'damaged') || attempt === ATTEMPTS) throw error;
      library.keeper.condemn();
    }
  }
}

async function catchUp(library: Library, { only, onProgress }: ReconcileOptions): Promise<number> {
  assertLibrary(library.root);
  const isStale = (path: string): boolean =>
    stampOf(`${library.root}/${path}`) !== library.index.stampAt(path);
  const stale = only ? only.filter(isStale) : await staleFiles(library);
  const count = stale.length;
  if (count === 0) return 0;

  // Loaded on demand: most commands find nothing to do here, and should start quickly.
  const { indexFile } = await import('./index-files');
  // Names begin with the date, so taking from the end fills the top of the list first.
  stale.sort();
  while (stale.length > 0) {
    await library.lock.hold(() => {
      assertLibrary(library.root);
      library.index.transaction(() => {
        const deadline = performance.now() + BATCH_MS;
        while (performance.now() < deadline) {
          const path = stale.pop();
          if (path === undefined) break;
          if (isStale(path)) (isNotePath(path) ? indexNote : indexFile)(library, path);
        }
      });
    });
    onProgress?.(stale.length);
    await letOthersRun();
  }
  return count;
}

async function staleFiles(library: Library): Promise<string[]> {
  const { root, index } = library;
  const unseen = index.stamps();
  const { files, leftovers } = scanChats(root);
  const changed = files.filter((path) => {
    const indexed = unseen.get(path) ?? null;
    unseen.delete(path);
    return stampOf(`${root}/${path}`) !== indexed;
  });
  await removeLeftovers(library, leftovers.length > 0);
  return [...changed, ...unseen.keys()];
}
