// What each passage means, as vectors. They have a file of their own, so that rebuilding the index keeps them.

import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { attempt, memoize, sum, uniqBy } from 'es-toolkit';
import type { ShownMessage } from '#shared/chat-view';
import { hashOf } from '../../system/hash';
import type { Home } from '../../system/home';
import { withLockSync } from '../../system/lock';
import { isSqliteError } from '../../system/sqlite';
import { Cache, cachePath, removeCache } from '../index/cache';
import type { ChatIndex } from '../index/chat-index';
import { readPassage, searchableText } from '../index/passages';
import { blankUnusedSpace } from '../index/remnants';
import type { Gist } from './gists';
import { gistsOf } from './gists';

export const DIMENSIONS = 384;
/** A vector's signs alone take this many 32-bit words. They are what a search scans. */
export const SIGN_WORDS = DIMENSIONS / 32;

/** Raise the version with any change to the model. A change to `gistsOf` only applies to later text. */
const SCHEMA = {
  version: 1,
  sql: `
    -- "hashes" has one for the text of each gist, by which an owner's next version finds what it can keep.
    CREATE TABLE passages (
      key INTEGER PRIMARY KEY AUTOINCREMENT, print INTEGER NOT NULL UNIQUE, owner TEXT NOT NULL,
      hashes TEXT NOT NULL, signs BLOB NOT NULL
    );
    CREATE INDEX passages_by_owner ON passages (owner);
    CREATE TABLE vectors (passage INTEGER PRIMARY KEY, bytes BLOB NOT NULL);`,
};

/** A passage's fingerprint in the index. It follows from its words, so copies of a chat share their vectors. */
export const PRINT = 'checksum + (length << 32)';

/** As much of an open library as vectors need. */
export interface Indexed {
  home: Home;
  index: ChatIndex;
  keeper: { vectors?: { cache: Cache; inode?: number }; closeVectors(): void };
}

/** A passage that has no vectors yet. */
export interface Waiting {
  key: number;
  print: number;
  owner: string;
  messages: number;
}

const pathOf = ({ home }: Indexed): string => join(home.cache, 'vectors.sqlite');
const hasVectors = (library: Indexed): boolean => existsSync(cachePath(pathOf(library)));

/** Its file can be removed at any time, so do not keep this. */
export function vectorsOf(library: Indexed): Cache {
  const path = pathOf(library);
  const inode = (): number | undefined => statSync(cachePath(path), { throwIfNoEntry: false })?.ino;
  const { keeper } = library;
  const known = keeper.vectors;
  if (known && known.inode === inode()) return known.cache;
  keeper.closeVectors();
  const cache = withLockSync(join(library.home.state, 'index.lock'), () => {
    if (!inode()) removeCache(path);
    return new Cache(path, SCHEMA);
  });
  keeper.vectors = { cache, inode: inode() };
  return cache;
}

/** For a file that has proved damaged, or has no room to change. */
export function discardVectors(library: Indexed): void {
  library.keeper.closeVectors();
  removeCache(pathOf(library));
}

const printsIn = (cache: Cache, print: string): Set<number> => new Set(cache.columns([print], 'passages')[0]);

/** In messages. */
export function coverage(library: Indexed): { embedded: number; total: number } {
  const done = hasVectors(library) ? printsIn(vectorsOf(library), 'print') : new Set();
  const [prints = [], counts = []] = library.index.columns([PRINT, 'count'], 'passages WHERE chat > 0');
  return { embedded: sum(counts.filter((_, at) => done.has(prints[at] ?? 0))), total: sum(counts) };
}

/** The newest first. */
export function waitingPassages(library: Indexed, atMost: number): Waiting[] {
  const { index } = library;
  const done = printsIn(vectorsOf(library), 'print');
  const [keys = [], prints = []] = index.columns(['key', PRINT], 'passages');
  const waiting = index.all<Waiting>(
    `SELECT passages.key, ${PRINT} AS print, coalesce(id, path) AS owner, iif(chat > 0, count, 0) AS messages
     FROM passages LEFT JOIN chats ON chats.key = chat LEFT JOIN notes ON notes.key = chat
     WHERE passages.key IN (SELECT value FROM json_each(?))
     ORDER BY coalesce(chats.updated, notes.updated) DESC, chat, first DESC LIMIT ?`,
    JSON.stringify(keys.filter((_, at) => !done.has(prints[at] ?? 0))),
    atMost,
  );
  return uniqBy(waiting, ({ print }) => print);
}

/** A tool's output is left to search by words. */
export function gistsIn({ title, messages }: { title: string; messages: ShownMessage[] }): Gist[] {
  return gistsOf(
    title,
    messages.map((each) => (each.role === 'tool' ? '' : searchableText(each))),
  );
}

/** Gives a passage its vectors. Only gists that its chat did not have before are embedded. */
export async function embedPassage(
  library: Indexed,
  { key, print, owner }: Waiting,
  embed: (text: string) => Promise<Float32Array>,
): Promise<void> {
  const isCurrent = (): boolean =>
    !!library.index.get(`SELECT 1 FROM passages WHERE key = ? AND ${PRINT} = ?`, key, print);
  const texts = library.index.snapshot(
    () => isCurrent() && gistsIn(readPassage(library.index, key)).map(({ text }) => text),
  );
  if (!texts) return;
  const hashes = texts.map((text) => hashOf(text));
  const earlier = vectorsOf(library).all<{ key: number; hashes: string }>(
    'SELECT key, hashes FROM passages WHERE owner = ?',
    owner,
  );
  const read = memoize((row: number) => vectorsAt(vectorsOf(library), row));
  const vectors = await Promise.all(
    texts.map(async (text, at) => {
      const hash = hashes[at] ?? '';
      const row = earlier.find((each) => each.hashes.includes(hash));
      return (row && read(row.key)[row.hashes.split(' ').indexOf(hash)]) ?? quantised(await embed(text));
    }),
  );
  const cache = vectorsOf(library);
  cache.transaction(() => {
    // Checked while nobody else can write, or a chat that was erased meanwhile would leave these behind.
    if (!isCurrent() || cache.get('SELECT 1 FROM passages WHERE print = ?', print)) return;
    const bytes = (parts: ArrayBufferView[]): Buffer =>
      Buffer.concat(parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength)));
    const row = cache.run(
      'INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)',
      print,
      owner,
      hashes.join(' '),
      bytes(vectors.map(signsOf)),
    );
    cache.run('INSERT INTO vectors VALUES (?, ?)', row, bytes(vectors));
  });
}

export function vectorsAt(cache: Cache, row: number): Int8Array[] {
  const bytes = cache.get<{ bytes: Uint8Array }>('SELECT bytes FROM vectors WHERE passage = ?', row)?.bytes;
  if (!bytes) return [];
  return Array.from(
    { length: bytes.length / DIMENSIONS },
    (_, at) => new Int8Array(bytes.buffer, bytes.byteOffset + at * DIMENSIONS, DIMENSIONS),
  );
}

/** Only its direction counts, so it is scaled to fill a byte. */
function quantised(vector: Float32Array): Int8Array {
  const scale = 127 / Math.max(...vector.map(Math.abs));
  return Int8Array.from(vector, (value) => Math.round(value * scale));
}

export function signsOf(vector: Int8Array | Float32Array): Int32Array {
  const signs = new Int32Array(SIGN_WORDS);
  for (let at = 0; at < DIMENSIONS; at++)
    if ((vector[at] as number) > 0) (signs[at >> 5] as number) |= 1 << at;
  return signs;
}

/** Removes the vectors of passages that the index no longer has: those of some chats and notes, or all. */
export function forgetOutdated(library: Indexed, owners?: string[]): void {
  const cache = vectorsOf(library);
  cache.transaction(() => {
    const current = printsIn(library.index, PRINT);
    const [keys = [], prints = []] = owners
      ? cache.columns(
          ['key', 'print'],
          'passages WHERE owner IN (SELECT value FROM json_each(?))',
          JSON.stringify(owners),
        )
      : cache.columns(['key', 'print'], 'passages');
    for (const key of keys.filter((_, at) => !current.has(prints[at] ?? 0))) {
      cache.run('DELETE FROM passages WHERE key = ?', key);
      cache.run('DELETE FROM vectors WHERE passage = ?', key);
    }
  });
}

/** Leaves no vector of any text that has left the index, whether search by meaning is on or not. */
export async function eraseVectors(library: Indexed): Promise<void> {
  if (!hasVectors(library)) return;
  try {
    forgetOutdated(library);
    while (!blankUnusedSpace(vectorsOf(library))) await letOthersRun();
  } catch (error) {
    if (!isSqliteError(error, 'full') && !isSqliteError(error, 'damaged')) throw error;
    discardVectors(library);
  }
}

export function areVectorsSound(library: Indexed): boolean {
  return (
    attempt(() => vectorsOf(library).get<{ quick_check: string }>('PRAGMA quick_check(1)'))[1]
      ?.quick_check === 'ok'
  );
}
