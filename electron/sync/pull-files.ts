import { rm } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { makeFolder, replaceFile, syncFolders, writeDurably } from '../system/files';
import { mergeEditedNotes, uniteEvents } from './merge-text';
import { isFilePath, readOwnFile } from './paths';
import { blobId } from './repository';
import { attempt, isMerged, type Round, readRemote, textOf } from './round';

/** Merges in the notes and skills that changed on the remote. */
export async function pullFiles(round: Round): Promise<void> {
  const { library, ledger, tree } = round;
  const changed = [...new Set([...ledger.seen.keys(), ...tree.keys()])].filter(
    (path) => !isMerged(round, path) && isFilePath(path),
  );
  for (const path of changed) {
    await attempt(round, path, async () => {
      await library.locked(() => pullFile(round, path));
      ledger.see(path, tree.get(path));
      ledger.stamps.delete(path);
    });
  }
}

async function pullFile(round: Round, path: string): Promise<void> {
  const { root } = round.library;
  const target = join(root, path);
  const [ours, theirs] = [readOwnFile(root, path), await readRemote(round, path)];
  const merged = await mergeFile(round, path, ours?.bytes, theirs);
  if (merged ? ours?.bytes.equals(merged) : !ours) return;
  if (merged) {
    await makeFolder(dirname(target));
    await replaceFile(target, merged, ours?.stamp ?? null, ours?.mode);
  } else await rm(target);
  await syncFolders([dirname(target)]);
  round.result.received++;
}

async function mergeFile(
  round: Round,
  path: string,
  ours?: Buffer,
  theirs?: Buffer,
): Promise<Buffer | undefined> {
  const base = round.ledger.seen.get(path);
  const ourBlob = ours && blobId(ours);
  if (ourBlob === round.tree.get(path)) return ours;
  if (ours && /^memory\/.*\.jsonl$/i.test(path))
    return Buffer.from(uniteEvents(textOf(ours), textOf(theirs)));
  if (ourBlob === base) return theirs;
  if (/^memory\/.*\.md$/i.test(path)) {
    // It is gone if this note could not be merged before the history was cut. Then every line of both stays.
    const common = textOf(base ? await round.git.read(base).catch(() => undefined) : undefined);
    return Buffer.from(mergeEditedNotes(common, textOf(ours), textOf(theirs)));
  }
  if (ours && theirs) {
    // Named by content, so that trying again adds no third copy.
    const { dir, name, ext } = posix.parse(path);
    const beside = posix.join(dir, `${name} (conflict ${blobId(theirs).slice(0, 8)})${ext}`);
    const { root } = round.library;
    if (!readOwnFile(root, beside)) await writeDurably(join(root, beside), theirs, null);
  }
  return ours ?? theirs;
}
