// Git stores each version of a chat whole until it is told to pack them, and never drops an old one.
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { rmSync } from '../../system/held-files';
import { outputOf, runGit, startGit } from './git';
import { readSaved, type SavedLedger } from './ledger';
import { OUTGOING, Repository } from './repository';

/** Packing writes everything, so it waits for growth in proportion. Its cost then follows what was changed. */
const GROWTH = 1.5;
const SLACK_KB = 2000;
const BASES = 'refs/bases';
const FORGETTING = 'forgetting';

/** Has the next tidying drop the old versions, which hold something that was erased. */
export const forgetOldVersions = (folder: string): void => writeFileSync(join(folder, FORGETTING), '');

/**
 * Cuts this computer's copy of the history down to the commit last merged, as in a shallow clone, once it has
 * grown or holds words that the user has removed. Later fetches bring only what follows that commit.
 */
export async function tidyHistory(folder: string, ledger: SavedLedger | undefined): Promise<void> {
  if (!ledger?.head) return;
  const { head } = ledger;
  const [unfinished, record] = [join(folder, FORGETTING), join(folder, 'packed-size')];
  const isDue =
    existsSync(unfinished) || (await hasGrown(folder, record)) || (await hasRemovals(folder, head));
  if (!isDue) return;
  // Once the history is cut off, nothing else would say that its objects are still there.
  forgetOldVersions(folder);
  await keepBases(folder, ledger);
  appendFileSync(join(folder, 'shallow'), `${head}\n`);
  await runGit(folder, ['update-ref', '-d', OUTGOING]);
  // With one version of each file left, there is nothing to gain by comparing them.
  await runGit(folder, ['repack', '-a', '-d', '--window=0', '--no-write-bitmap-index']);
  await runGit(folder, ['prune', '--expire=now']);
  writeFileSync(record, `${await sizeOf(folder)}`);
  rmSync(unfinished);
}

/** A host does this for itself. Its history stays whole. */
export async function packRemoteInFolder(remote: string, ownFolder: string): Promise<void> {
  const record = join(ownFolder, 'remote-packed-size');
  const folder = remote.startsWith('file:') ? fileURLToPath(remote) : remote;
  if (!isAbsolute(folder) || !(await hasGrown(folder, record))) return;
  await runGit(folder, ['gc', '--quiet']);
  writeFileSync(record, `${await sizeOf(folder)}`);
}

/** A file that is still to be merged needs the version that was merged last, which only older commits hold. */
async function keepBases(folder: string, { head, seen, bases = [] }: SavedLedger): Promise<void> {
  const current = new Set((await (await Repository.open(folder)).tree(head)).values());
  const older = new Set([...seen, ...bases].map(([, blob]) => blob).filter((blob) => !current.has(blob)));
  const feeding = (args: string[], lines: string[]): Promise<string> => {
    const git = startGit(folder, args);
    git.child.stdin.write(lines.map((line) => `${line}\n`).join(''));
    return outputOf(git);
  };
  const found = (await feeding(['cat-file', '--batch-check'], [...older])).match(/^\w+(?= blob)/gm) ?? [];
  const tree = await feeding(
    ['mktree'],
    found.map((blob) => `100644 blob ${blob}\t${blob}`),
  );
  await runGit(folder, ['update-ref', BASES, tree.trim()]);
}

/** A chat's deletion, or lines taken from a daily log, as Empty Trash does with a model's entries. */
async function hasRemovals(folder: string, head: string): Promise<boolean> {
  const changes = ['log', '--format=', '--numstat', '--no-renames', '--min-parents=1', head];
  const rows = await runGit(folder, [...changes, '--', 'deleted', 'memory/daily']);
  return /\tdeleted\/|^\d+\t[1-9]/m.test(rows);
}

async function hasGrown(folder: string, record: string): Promise<boolean> {
  return (await sizeOf(folder)) > GROWTH * (readSaved<number>(record) ?? 0) + SLACK_KB;
}

/** In kB. */
async function sizeOf(folder: string): Promise<number> {
  const counts = await runGit(folder, ['count-objects', '-v']);
  return [...counts.matchAll(/^size(?:-pack)?: (\d+)/gm)].reduce((sum, [, size]) => sum + Number(size), 0);
}
