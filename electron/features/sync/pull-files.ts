import { posix } from 'node:path';
import { isFilePath, readOwnFile, removeOwnFile, writeOwnFile } from '../../store/library/own-files';
import { mergeNote } from '../../store/notes/merge-notes';
import { isProjectRecord, mergeRecordFiles } from '../../store/notes/project-records';
import { blobId } from './repository';
import type { LockedRound } from './round';
import { isMerged, leave, orLeave, type Round, readRemote, textOf, twinFinder } from './round';

/** Merges in the notes and skills that changed on the remote. */
export async function pullFiles(round: Round): Promise<void> {
  const { library, ledger, tree } = round;
  const changed = [...new Set([...ledger.seen.keys(), ...tree.keys()])].filter(
    (path) => !isMerged(round, path) && isFilePath(path),
  );
  const twinOf = twinFinder(round);
  for (const path of changed) {
    // Writing or removing it would reach the other's file.
    const twin = twinOf(path);
    if (twin && tree.has(path)) {
      leave(
        round,
        path,
        `This computer cannot tell its name from ${twin}. Rename one on a computer that has both.`,
      );
      continue;
    }
    await orLeave(round, path, async () => {
      if (!twin) await library.locked((library) => pullFile({ ...round, library }, path));
      ledger.see(path, tree.get(path));
      ledger.stamps.delete(path);
    });
  }
}

async function pullFile(round: LockedRound, path: string): Promise<void> {
  const { library } = round;

  const [ours, theirs] = [readOwnFile(library, path), await readRemote(round, path)];
  const merged = await mergeFile(round, path, ours?.bytes, theirs);
  if (merged ? ours?.bytes.equals(merged) : !ours) return;
  if (merged) await writeOwnFile(library, path, merged, ours?.stamp ?? null, ours?.mode);
  else await removeOwnFile(library, path);
  round.result.received++;
}

async function mergeFile(
  round: LockedRound,
  path: string,
  ours?: Buffer,
  theirs?: Buffer,
): Promise<Buffer | undefined> {
  const base = round.ledger.seen.get(path);
  const ourBlob = ours && blobId(ours);
  if (ourBlob === round.tree.get(path)) return ours;
  // A log only gains lines. The remote's go first, so that every computer ends with one order.
  if (ours && /^memory\/.*\.jsonl$/i.test(path))
    return Buffer.from(mergeNote(path, textOf(theirs), textOf(ours)));
  if (ourBlob === base) return theirs;
  // It is gone if this file could not be merged before the history was cut. Then every line of both stays.
  const common = async (): Promise<string> =>
    textOf(base ? await round.git.read(base).catch(() => undefined) : undefined);
  if (/^memory\/.*\.md$/i.test(path))
    return Buffer.from(mergeNote(path, textOf(ours), textOf(theirs), await common()));
  if (ours && theirs && isProjectRecord(path))
    return Buffer.from(mergeRecordFiles(textOf(ours), textOf(theirs), await common()));
  if (ours && theirs) {
    // Named by content, so that trying again adds no third copy.
    const { dir, name, ext } = posix.parse(path);
    const beside = posix.join(dir, `${name} (conflict ${blobId(theirs).slice(0, 8)})${ext}`);
    const { library } = round;
    if (!readOwnFile(library, beside)) await writeOwnFile(library, beside, theirs, null);
  }
  return ours ?? theirs;
}
