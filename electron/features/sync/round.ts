import { errorMessage } from '#shared/base/errors';
import { withoutCase } from '#shared/base/text';
import type { Chat } from '#shared/chat/schema';
import type { SyncResult } from '#shared/sync';
import { decodeChat } from '../../store/chats/codec';
import { listStamps } from '../../store/index/list';
import type { Library, Locked } from '../../store/library/library';
import { isFilePath, isSameFile, ownFilesIn } from '../../store/library/own-files';
import type { Stamp } from '../../system/files';
import { decodeText } from '../../system/files';
import { hashOf } from '../../system/hash';
import type { SyncLedger } from './ledger';
import type { RemoteTree, Repository } from './repository';

/** One fetch, merge and push. */
export interface Round {
  library: Library;
  git: Repository;
  ledger: SyncLedger;
  tree: RemoteTree;
  result: SyncResult;
}

export function leave({ result }: Round, source: string, error: unknown): void {
  result.failed.push({ source, reason: errorMessage(error) });
}

/** One file's failure is reported, and stops nothing else. */
export async function orLeave(round: Round, source: string, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    leave(round, source, error);
  }
}

/** Whether the remote's version of a path, or its absence, has been merged in here. */
export function isMerged({ ledger, tree }: Round, path: string): boolean {
  return ledger.seen.get(path) === tree.get(path);
}

export async function readRemote({ git, tree }: Round, path: string): Promise<Buffer | undefined> {
  const blob = tree.get(path);
  return blob ? git.read(blob) : undefined;
}

/** Fatal, or saving would make the replacement characters permanent. */
export function textOf(bytes: Buffer = Buffer.alloc(0)): string {
  return decodeText(bytes, { fatal: true });
}

export function remoteChat(path: string, bytes: Buffer | undefined): Chat {
  return decodeChat(JSON.parse(textOf(bytes)), { id: hashOf('path', path), date: new Date().toISOString() });
}

/** Every chat in the index, with a stamp that changes when any of its files does. */
export function chatStamps({ index }: Library): Map<string, Stamp> {
  return new Map(listStamps(index).map(({ id, stamp }) => [id, stamp]));
}

/** Gives, for a path, another on the remote that is spelt differently but leads to the same file here. */
export function twinFinder({ library, ledger, tree }: Round): (path: string) => string | undefined {
  const spellings = Map.groupBy([...tree.keys()].filter(isFilePath), withoutCase);
  return (path) =>
    spellings
      .get(withoutCase(path))
      ?.find((other) => other !== path && ledger.seen.has(other) && isSameFile(library, path, other));
}

export type LockedRound = Round & { library: Locked };

/** A folder that cannot be listed is reported, and its files are left as they are. */
export function filesUnder(round: Round, folder: string): string[] {
  const { files, failures } = ownFilesIn(round.library, [folder]);
  for (const [path, reason] of failures) leave(round, path, reason);
  return files;
}
