// One library's daily backups, in a folder. A version of a file is stored once, however many backups hold it:
//
//   2027-01-02T09-15-00-000Z.json   a backup, which names its lists
//   files/1a/1a2b…                  a copy of a file, or a list of some hundred files, named by its hash
//
// These are plain copies, never links, so any drive will do and no change to the library can reach them.
// A backup's own file is written last, so a backup that can be seen is whole.

import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, uniq } from 'es-toolkit';
import { z } from 'zod';
import { allEnded } from '#shared/base/async';
import { coded, errorCode } from '#shared/base/errors';
import {
  entriesOf,
  isLeftover,
  makeFolder,
  removeDurably,
  replaceFile,
  syncFolders,
} from '../../system/files';
import { hashOf } from '../../system/hash';
import { rmSync } from '../../system/held-files';

const FORMAT = 1;
const BACKUP_NAME = /^(\d{4}-\d\d-\d\dT[\d-]{12}Z)\.json$/;
const HASH = /^[0-9a-f]{64}$/;
/** The disk flushes this many files as one. */
const AT_ONCE = 16;

const hash = z.string().regex(HASH);

const backedUpFile = z.object({
  /** In the library. */
  path: z.string(),
  hash,
  size: z.number(),
  modified: z.string(),
  /** While the library's file has this stamp, it need not be read again. */
  stamp: z.string().optional(),
  /** The chat that it holds. One that could not be read has no title. */
  chat: z.object({ id: z.string(), title: z.string().optional(), updated: z.string().optional() }).optional(),
  /** The chats that it quotes, or has notes from. */
  draws: z.array(z.string()).optional(),
});
export type BackedUpFile = z.infer<typeof backedUpFile>;

const backup = z.object({
  time: z.iso.datetime(),
  chats: z.number(),
  lists: z.array(hash),
  /** The chats that were private, for whatever reason. Null if that could not be told. */
  private: z.array(z.string()).nullable(),
  settings: z.unknown().optional(),
  failed: z.array(z.object({ source: z.string(), reason: z.string() })),
});
export type Backup = z.infer<typeof backup> & { name: string };

export const isBackupSet = (folder: string): boolean =>
  entriesOf(folder).some(({ name }) => BACKUP_NAME.test(name));

export class BackupSet {
  private readonly lists = new Map<string, BackedUpFile[] | undefined>();
  private readonly writing: Promise<unknown>[] = [];
  private readonly changedFolders = new Set<string>();

  constructor(readonly folder: string) {}

  /** The newest first. One whose own file is damaged cannot be restored, and is not listed. */
  backups(): Backup[] {
    const names = entriesOf(this.folder).flatMap(({ name }) => BACKUP_NAME.exec(name)?.[1] ?? []);
    return names
      .sort()
      .reverse()
      .flatMap((name) => {
        const text = ifThere(join(this.folder, `${name}.json`))?.toString() ?? '';
        const [, saved] = attempt(() => JSON.parse(text));
        if (saved?.backscroll_daily > FORMAT) throw coded('backupTooNew');
        const { data } = backup.safeParse(saved);
        return data ? { ...data, name } : [];
      });
  }

  /** Undefined if the list is lost or damaged. */
  list(hash: string): BackedUpFile[] | undefined {
    if (!this.lists.has(hash)) {
      const bytes = this.read({ path: '', hash });
      this.lists.set(hash, bytes && z.array(backedUpFile).parse(JSON.parse(bytes.toString())));
    }
    return this.lists.get(hash);
  }

  filesOf({ lists }: Backup): BackedUpFile[] {
    return lists.flatMap((hash) => this.list(hash) ?? []);
  }

  /** Undefined if the copy is lost, or is not what was written. */
  read({ path, hash }: Pick<BackedUpFile, 'path' | 'hash'>): Buffer | undefined {
    const bytes = ifThere(this.placeOf(hash));
    return bytes && hashFor(path, bytes) === hash ? bytes : undefined;
  }

  /** Without reading it. Given the time of a backup, it must also be untouched since. */
  has({ hash, size }: BackedUpFile, sinceMs = Number.POSITIVE_INFINITY): boolean {
    const stats = statSync(this.placeOf(hash), { throwIfNoEntry: false });
    return stats?.size === size && stats.mtimeMs < sinceMs;
  }

  /** By the drive's own clock. */
  savedAt({ name }: Backup): number {
    return statSync(join(this.folder, `${name}.json`)).mtimeMs;
  }

  /** Stores a copy, unless a sound one is there. It is on disk by the time that `save` has named it. */
  async add(path: string, bytes: Buffer): Promise<{ hash: string; size: number }> {
    const copy = { hash: hashFor(path, bytes), size: bytes.length };
    if (this.read({ path, ...copy })) return copy;
    const place = this.placeOf(copy.hash);
    if (!this.changedFolders.has(dirname(place))) await makeFolder(dirname(place));
    this.changedFolders.add(dirname(place));
    const written = replaceFile(place, bytes);
    // A failure is thrown when its turn comes to be awaited.
    written.catch(() => {});
    if (this.writing.push(written) >= AT_ONCE) await allEnded(this.writing.splice(0));
    return copy;
  }

  /** Lists end after the same paths each time, so a change costs only the list that it falls in. */
  async addLists(files: BackedUpFile[]): Promise<string[]> {
    const sorted = files.toSorted((a, b) => (a.path < b.path ? -1 : 1));
    const hashes: string[] = [];
    let start = 0;
    for (const [position, { path }] of sorted.entries()) {
      if (!hashOf(path).endsWith('00') && position < sorted.length - 1) continue;
      const list = z.array(backedUpFile).parse(sorted.slice(start, position + 1));
      const { hash } = await this.add('', Buffer.from(JSON.stringify(list)));
      this.lists.set(hash, list);
      hashes.push(hash);
      start = position + 1;
    }
    return hashes;
  }

  /** Adds a backup, or replaces the one of its time. */
  async save(content: Omit<Backup, 'name'>): Promise<Backup> {
    await allEnded(this.writing.splice(0));
    await syncFolders(this.changedFolders);
    this.changedFolders.clear();
    const name = content.time.replace(/[:.]/g, '-');
    const text = JSON.stringify({ backscroll_daily: FORMAT, ...backup.parse(content) });
    await replaceFile(join(this.folder, `${name}.json`), `${text}\n`);
    await syncFolders([this.folder]);
    return { ...content, name };
  }

  removeCopies(files: BackedUpFile[]): Promise<void> {
    return removeDurably(uniq(files.map(({ hash }) => this.placeOf(hash))));
  }

  /** Removes every other backup, and then all that none of these needs, such as what a kill left. */
  async keepOnly(kept: Backup[]): Promise<void> {
    await Promise.allSettled(this.writing.splice(0));
    const names = new Set(kept.map(({ name }) => `${name}.json`));
    const lists = new Set(kept.flatMap((each) => each.lists));
    const needed = new Set([...lists].flatMap((list) => [list, ...(this.list(list) ?? []).map(hashIn)]));
    await removeIn(this.folder, (name) => BACKUP_NAME.test(name) && !names.has(name));
    const copies = join(this.folder, 'files');
    for (const entry of entriesOf(copies).filter((each) => each.isDirectory()))
      await removeIn(join(copies, entry.name), (name) => HASH.test(name) && !needed.has(name));
  }

  private placeOf(hash: string): string {
    return join(this.folder, 'files', hash.slice(0, 2), hash);
  }
}

const hashIn = ({ hash }: BackedUpFile): string => hash;

/** The path counts, so that two chats never share a copy and erasing one cannot harm the other. */
export const hashFor = (path: string, bytes: Buffer): string =>
  createHash('sha256').update(`${path}\0`).update(bytes).digest('hex');

/** Any other failure is thrown: what cannot be read just now must not be taken for unneeded. */
function ifThere(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

async function removeIn(folder: string, isGoing: (name: string) => boolean): Promise<void> {
  const going = entriesOf(folder).filter(({ name }) => isLeftover(name) || isGoing(name));
  for (const { name } of going) rmSync(join(folder, name), { force: true });
  if (going.length > 0) await syncFolders([folder]);
}
