import { appendFileSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runGit } from './git';
import { OUTGOING } from './repository';

/**
 * If the history that leads to `head` holds words that the user has removed, cuts this machine's copy down to
 * that one commit, as in a shallow clone. Later fetches bring only what follows it.
 */
export async function forgetRemovedWords(folder: string, head: string): Promise<void> {
  const unfinished = join(folder, 'forgetting');
  if (!existsSync(unfinished) && !(await hasRemovals(folder, head))) return;
  // Once the history is cut off, nothing else would say that its objects are still there.
  writeFileSync(unfinished, '');
  appendFileSync(join(folder, 'shallow'), `${head}\n`);
  await runGit(folder, ['update-ref', '-d', OUTGOING]);
  await runGit(folder, ['repack', '-a', '-d', '--no-write-bitmap-index']);
  await runGit(folder, ['prune', '--expire=now']);
  rmSync(unfinished);
}

/** A chat's deletion, or lines taken from a daily log, as Empty Trash does with a model's entries. */
async function hasRemovals(folder: string, head: string): Promise<boolean> {
  const changes = ['log', '--format=', '--numstat', '--no-renames', '--min-parents=1', head];
  const rows = await runGit(folder, [...changes, '--', 'deleted', 'memory/daily']);
  return /\tdeleted\/|^\d+\t[1-9]/m.test(rows);
}
