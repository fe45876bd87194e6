// A move is a copy, then one atomic switch, then the removal of the originals. So it works across drives,
// and whenever it is killed the recorded folder holds the whole library.

import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { coded } from '#shared/base/errors';
import { type Copied, copyChanges, copyRemovals, ownStampOf, treeOf } from '../../system/copy-tree';
import {
  entriesOf,
  isLeftover,
  isWithin,
  readJson,
  realPath,
  removeDurably,
  type Stamp,
  stampOf,
  syncFolders,
  writeDurably,
} from '../../system/files';
import { rename, rm } from '../../system/held-files';
import { batchesOf } from './batches';
import type { Library } from './library';
import { passLineageOn } from './lineage';
import { assertLibrary, isLibrary, MARKER, recordLocation } from './location';

const SUBFOLDER = 'Backscroll library';
const STAGING = '.backscroll-moving';
/** What file managers leave in a folder that looks empty. */
const CLUTTER = ['.DS_Store', 'desktop.ini', 'Thumbs.db'];

/** Kept in the state folder while a move is under way, for the tidying up. */
interface Journal {
  from: string;
  to: string;
  copied: [path: string, original: Stamp][];
}

const journalFile = ({ home }: Library): string => join(home.state, 'library-move.json');

/**
 * Moves the library into the chosen folder if that is empty, and otherwise into a new folder inside it.
 * Others go on writing, except during the switch. Returns how many files stayed behind.
 */
export async function moveLibrary(
  library: Library,
  chosen: string,
  onProgress?: (copied: number, total: number) => void,
): Promise<number> {
  await tidyAfterMove(library);
  assertLibrary(library);
  const from = realPath(library.root);
  const to = destinationIn(realPath(chosen), from);
  const staging = join(to, STAGING);
  const copied: Copied = new Map();
  const record = (): Promise<void> =>
    writeDurably(journalFile(library), JSON.stringify({ from, to, copied: [...copied] } satisfies Journal));

  try {
    await record();
    await copyChanges(from, staging, copied, onProgress);
    await library.locked(async (library) => {
      await copyChanges(from, staging, copied);
      await copyRemovals(from, staging, copied);
      // An unplugged drive looks as if every file had been removed.
      assertLibrary({ root: from });
      await record();
      await publish(staging, to);
      await passLineageOn(library, to);
      await recordLocation(library.home, to);
      await rm(join(from, MARKER));
      // Editors take no lock, so something may have been written even now.
      await copyChanges(from, to, copied);
      await record();
      restamp(library, to, copied);
    });
  } catch (error) {
    await tidyAfterMove(library);
    throw error;
  }
  library.announce({ type: 'everything' });
  return tidyAfterMove(library);
}

/** Uses a folder that is a library already. The present one is left as it is, and may be missing. */
export async function adoptLibrary(library: Library, chosen: string): Promise<void> {
  await tidyAfterMove(library);
  const folder = [chosen, join(chosen, SUBFOLDER), join(chosen, 'library')].find(isLibrary);
  if (!folder) throw coded('notLibrary', { chosen, marker: MARKER });
  await library.lock.hold(() => recordLocation(library.home, folder));
  library.announce({ type: 'everything' });
}

/** Removes what a move no longer needs, whether it finished, failed or was killed. Returns how many files stayed. */
export async function tidyAfterMove(library: Library): Promise<number> {
  if (!existsSync(journalFile(library))) return 0;
  const { from, to, copied }: Journal = readJson(journalFile(library));
  await rm(join(to, STAGING), { recursive: true, force: true });
  // Killed just before the switch. The copy would pass for the library, and be out of date.
  if (copied.length > 0 && isLibrary(library.root) && realPath(library.root) === from)
    await removeFiles(
      to,
      copied.map(([path]) => path),
      treeOf(to).folders.slice(1),
    );
  // With the new folder out of reach, the old files may be all that there is.
  const leftBehind = library.root === to && isLibrary(to) ? await removeOriginals(from, new Map(copied)) : 0;
  // Or a power cut could bring back copies that nothing knows of, and that erasing would miss.
  const touched = [from, to].flatMap((root) => [root, dirname(root)]);
  await Promise.allSettled(touched.map((folder) => syncFolders([folder])));
  await rm(journalFile(library), { force: true });
  return leftBehind;
}

function destinationIn(chosen: string, from: string): string {
  if (isWithin(from, chosen)) throw coded('folderInsideLibrary');
  const isEmpty = (folder: string): boolean => entriesOf(folder).every(({ name }) => CLUTTER.includes(name));
  const to = isEmpty(chosen) || isLibrary(chosen) ? chosen : join(chosen, SUBFOLDER);
  if (to === from) throw coded('libraryThereAlready');
  if (isLibrary(to)) throw coded('libraryInTheWay', { to });
  if (!isEmpty(to)) throw coded('folderNotEmpty', { to });
  return to;
}

/** The marker goes last, so that part of a library never passes for the whole. */
async function publish(staging: string, to: string): Promise<void> {
  const names = entriesOf(staging).map(({ name }) => name);
  for (const group of [names.filter((name) => name !== MARKER), [MARKER]]) {
    for (const name of group) await rename(join(staging, name), join(to, name));
    await syncFolders([to, dirname(to)]);
  }
}

/** The copies hold what the index holds already, so nothing has to be read again. */
function restamp({ index }: Library, to: string, copied: Copied): void {
  index.transaction(() => {
    for (const [path, stamp] of index.stamps()) {
      const copy = copied.get(path) === stamp && stampOf(join(to, path));
      if (copy) index.run('UPDATE files SET stamp = ? WHERE path = ?', copy, path);
    }
  });
}

/** A file that changed after it was copied stays where it is. */
async function removeOriginals(from: string, copied: Copied): Promise<number> {
  const { files, folders } = treeOf(from);
  const spent = files.filter((path) => isLeftover(path) || ownStampOf(join(from, path)) === copied.get(path));
  await removeFiles(from, spent, folders);
  return files.length - spent.length;
}

async function removeFiles(root: string, files: string[], folders: string[]): Promise<void> {
  for (const batch of batchesOf(files)) await removeDurably(batch.map((path) => join(root, path)));
  for (const folder of folders.toReversed()) await rmdir(join(root, folder)).catch(() => {}); // Only if empty.
}
