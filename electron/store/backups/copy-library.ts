import { statfsSync } from 'node:fs';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { attempt } from 'es-toolkit';
import { coded, errorMessage } from '#shared/base/errors';
import type { Problem } from '#shared/import-report';
import { readDeletedRecord } from '../library/deleted';
import type { Library } from '../library/library';
import { identityOf } from '../library/lineage';
import { assertLibrary } from '../library/location';
import { filesToBackUp, readStamped, recordedId, stampIn } from '../library/own-files';
import { foldersAbove } from '../library/unreadable';
import { markForErasing } from './backup-places';
import type { BackedUpFile, Backup, BackupSet } from './backup-set';
import { copyInto } from './erase-backups';

/** A backup nobody asked for must not take the room that the next save needs. */
const SPARE = { share: 0.02, mostBytes: 500e6 };

/**
 * Copies what has changed since an earlier backup, and lists all of the library's files. It takes no lock and
 * writes nothing in the library. What cannot be read is reported, and keeps its earlier copy.
 */
export async function copyLibrary(
  library: Library,
  set: BackupSet,
  last?: Backup,
): Promise<{ files: BackedUpFile[]; failed: Problem[] }> {
  const identity = identityOf(library.root);
  const earlier = last ? set.filesOf(last) : [];
  const since = last && set.savedAt(last);
  const known = new Map(earlier.map((file) => [file.path, file]));
  const files = new Map<string, BackedUpFile>();
  const failures = new Map<string, string>();
  const erased: string[] = [];

  async function copy(path: string): Promise<void> {
    const before = known.get(path);
    if (before?.stamp && before.stamp === attempt(() => stampIn(library, path))[1] && set.has(before, since))
      return void files.set(path, before);
    const [error, file] = attempt(() => readStamped(library, path));
    if (error) failures.set(path, errorMessage(error));
    if (!file) return;
    assertRoom(set.folder, file.bytes.length);
    files.set(path, await copyInto(set, file));
    // Another computer that shares the library's folder may have erased it.
    const id = recordedId(path);
    if (id && readDeletedRecord(library, id)?.erased && !library.index.has(id)) erased.push(id);
  }

  // A second look finds chats that moved to or from the Trash meanwhile.
  for (let look = 0; look < 2; look++) {
    const tree = filesToBackUp(library);
    for (const [path, reason] of tree.failures) failures.set(path, reason);
    for (const path of tree.files.filter((each) => !files.has(each) && !failures.has(each))) {
      await copy(path);
      await letOthersRun();
    }
  }
  // A library that was unplugged or moved meanwhile looks as if its files had been removed.
  assertLibrary(library);
  if (identityOf(library.root) !== identity) throw coded('librarySwapped');
  if (erased.length > 0) await markForErasing(library, erased);

  const outOfReach = earlier.filter(
    ({ path }) => !files.has(path) && [path, ...foldersAbove(path)].some((each) => failures.has(each)),
  );
  return {
    files: [...files.values(), ...outOfReach],
    failed: [...failures].map(([source, reason]) => ({ source, reason })),
  };
}

function assertRoom(folder: string, bytes: number): void {
  const { bavail, blocks, bsize } = statfsSync(folder);
  const spare = Math.min(SPARE.mostBytes, blocks * bsize * SPARE.share);
  // Some network drives give no size.
  if (blocks > 0 && bavail * bsize < bytes + spare) throw coded('backupNoRoom', { folder });
}
