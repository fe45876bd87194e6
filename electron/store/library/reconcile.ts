import { setImmediate as letOthersRun } from 'node:timers/promises';
import { isLeftover, type Stamp, stampOf } from '../../system/files';
import { isSqliteError } from '../../system/sqlite';
import { type Tree, walkTree } from '../../system/walk-tree';
import { hasUnfinishedErasing, isOthersHidden, removeLeftovers } from './leftovers';
import type { Library } from './library';
import { assertLibrary } from './location';
import { indexNote } from './notes';
import { foldersAbove, noteFailure } from './unreadable';

/** Short enough that a save waiting for the lock is not noticed. */
const BATCH_MS = 40;
const ATTEMPTS = 3;

const isNotePath = (path: string): boolean => path.startsWith('memory/');

/** Whether a file in a folder of the library is a chat or a memory note. */
export function isIndexed(folder: string, name: string): boolean {
  return !name.startsWith('.') && name.toLowerCase().endsWith(isNotePath(`${folder}/`) ? '.md' : '.json');
}

/** What is under `chats/` and `memory/`. */
export function scanChats(root: string): Tree & { leftovers: string[] } {
  const tree = walkTree(root, { skips: isOthersHidden, tops: ['chats', 'memory'] });
  const files = tree.files.filter((path) => isIndexed(path, path.slice(path.lastIndexOf('/') + 1)));
  return { ...tree, files, leftovers: tree.files.filter(isLeftover) };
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
      library.keeper.markDamaged();
    }
  }
}

async function catchUp(library: Library, { only, onProgress }: ReconcileOptions): Promise<number> {
  assertLibrary(library);
  const isStale = (path: string): boolean => hasChanged(library.root, path, library.index.stampAt(path));
  const { stale, failures } = only ? { stale: only.filter(isStale) } : await staleFiles(library);
  const count = stale.length;
  if (count === 0) return 0;

  // Loaded on demand: most commands find nothing to do here, and should start quickly.
  const { indexFile } = await import('./index-files');
  // Names begin with the date, so taking from the end fills the top of the list first.
  stale.sort();
  while (stale.length > 0) {
    await library.lock.hold(() => {
      assertLibrary(library);
      library.index.transaction(() => {
        const deadline = performance.now() + BATCH_MS;
        while (performance.now() < deadline) {
          const path = stale.pop();
          if (path === undefined) break;
          const failure = failures?.get(path);
          if (failure) noteFailure(library, path, failure);
          else if (isStale(path)) (isNotePath(path) ? indexNote : indexFile)(library, path);
        }
      });
    });
    onProgress?.(stale.length);
    await letOthersRun();
  }
  return count;
}

/** One that cannot be looked at has to be tried. */
function hasChanged(root: string, path: string, indexed: Stamp | null): boolean {
  try {
    return stampOf(`${root}/${path}`) !== indexed;
  } catch {
    return true;
  }
}

async function staleFiles(library: Library): Promise<{ stale: string[]; failures?: Tree['failures'] }> {
  const { root, index } = library;
  const unseen = index.stamps();
  const { files, leftovers, failures } = scanChats(root);
  const changed = files.filter((path) => {
    const indexed = unseen.get(path) ?? null;
    unseen.delete(path);
    return hasChanged(root, path, indexed);
  });
  await removeLeftovers(library, leftovers.length > 0);
  // What is in a folder that could not be read is not gone.
  const gone = [...unseen.keys()].filter(
    (path) => ![path, ...foldersAbove(path)].some((each) => failures.has(each)),
  );
  const failed = [...failures].filter(([path, problem]) => index.problemAt(path) !== problem);
  return { stale: [...changed, ...gone, ...failed.map(([path]) => path)], failures };
}
