import { setImmediate as letOthersRun } from 'node:timers/promises';
import { withoutCase } from '#shared/base/text';
import { isLeftover, type Stamp, stampOf } from '../../system/files';
import { isSqliteError } from '../../system/sqlite';
import { type Tree, walkTree } from '../../system/walk-tree';
import { forgetFile, forgetNote } from '../index/index-writer';
import { hasUnfinishedErasing, isOthersHidden, removeLeftovers } from './leftovers';
import type { Library } from './library';
import { assertLibrary } from './location';
import { indexNote } from './notes';
import { isIndexed, isNotePath, isSameFile } from './own-files';
import { foldersAbove, noteFailure } from './unreadable';

/** Short enough that a save waiting for the lock is not noticed. */
const BATCH_MS = 40;
const ATTEMPTS = 3;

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
  // Two spellings of a name may be one file that was renamed, which only its folder's listing tells.
  const isEnough = only && new Set(only.map(withoutCase)).size === new Set(only).size;
  const { stale, failures, respelt } = isEnough ? { stale: only.filter(isStale) } : await staleFiles(library);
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
          else if (respelt?.has(path)) {
            forgetNote(library.index, path);
            forgetFile(library.index, path);
          } else if (isStale(path)) (isNotePath(path) ? indexNote : indexFile)(library, path);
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

interface Staleness {
  stale: string[];
  failures?: Tree['failures'];
  /** Former names that still lead to their file, as on macOS and Windows when only the case has changed. */
  respelt?: Set<string>;
}

async function staleFiles(library: Library): Promise<Staleness> {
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
  const listed = new Map(gone.length > 0 ? files.map((path) => [withoutCase(path), path]) : []);
  const respelt = new Set(gone.filter((path) => isSameFile(library, path, listed.get(withoutCase(path)))));
  return { stale: [...changed, ...gone, ...failed.map(([path]) => path)], failures, respelt };
}
