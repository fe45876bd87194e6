// Writes to the two full-text tables, in such a way that erasing seldom has to rewrite them.

import { crc32 } from 'node:zlib';
import { difference, isEqual, partition } from 'es-toolkit';
import { ROLES } from '#shared/search-operators';
import type { ChatIndex } from './chat-index';
import { WORD_SIGNS } from './schema';

export const TABLES = ['words', 'tallies'];
/** Cutting more passages than this share out of the tables, one by one, costs more than rewriting them. */
const FEW = 1 / 400;
const ALWAYS_FEW = 4;

const WORD = new RegExp(`[a-z0-9\\x80-\\uffff${WORD_SIGNS}]+`, 'g');
/** Holds the place of a word that is not written again. No text yields it. */
const FILLER = '#+#';

/** A passage's row in each table. */
export interface Postings {
  columns: string[];
  tallies: string;
}

/** The tables keep no text, so changing or removing a row takes the very words that it was given. */
export interface PostingChange {
  key: number;
  before?: Postings;
  after?: Postings;
}

export function checksumOf({ columns, tallies }: Postings): number {
  return columns.reduce((sum, column) => crc32(column, sum), crc32(tallies));
}

/** Old words are cut out at once. Only when many passages go are they struck out, and left for `erasingSteps`. */
export function writePostings(index: ChatIndex, changes: PostingChange[]): void {
  // SQLite flushes a segment each time the keys go down.
  const sorted = changes.toSorted((a, b) => a.key - b.key);
  const [kept, removed] = partition(sorted, ({ after }) => after !== undefined);
  for (const change of kept) if (!isEqual(change.before, change.after)) write(index, narrowed(change));
  const isBulk = removed.length > ALWAYS_FEW && removed.length > FEW * passageCount(index);
  if (isBulk) {
    index.run('INSERT INTO struck_out DEFAULT VALUES');
    for (const table of TABLES) command(index, table, 'secure-delete', 0);
  }
  for (const change of removed) write(index, change);
  if (isBulk) for (const table of TABLES) command(index, table, 'secure-delete', 1);
}

function write(index: ChatIndex, { key, before, after }: PostingChange): void {
  const row = (verb: string | null, { columns: [title, ...rest], tallies }: Postings): void => {
    const sql = `INSERT INTO words (words, rowid, title, ${ROLES}) VALUES (?, ?, ?, ?, ?, ?, ?)`;
    // Every row has a filler, so that whatever fillers it gains go with it.
    index.run(sql, verb, key, `${title} ${FILLER}`, ...rest);
    index.run('INSERT INTO tallies (tallies, rowid, tally) VALUES (?, ?, ?)', verb, key, tallies);
  };
  if (before) row('delete', before);
  if (after) row(null, after);
}

/** Cutting a word out is slow, so a row that changes, as with each new message, leaves the rest where they are. */
function narrowed({ key, before, after }: PostingChange): PostingChange {
  if (!before || !after) return { key, before, after };
  const [was, is] = [placesIn(before.columns), placesIn(after.columns)];
  const moved = new Set([...was.keys(), ...is.keys()].filter((word) => was.get(word) !== is.get(word)));
  const without = (own: Postings, other: Postings): Postings => ({
    columns: own.columns.map((text) =>
      wordsIn(text)
        .map((word) => (moved.has(word) ? word : FILLER))
        .join(' '),
    ),
    tallies: difference(wordsIn(own.tallies), wordsIn(other.tallies)).join(' '),
  });
  return { key, before: without(before, after), after: without(after, before) };
}

/** As the tables' own tokenizer cuts and folds them. */
function wordsIn(text: string): string[] {
  return text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()).match(WORD) ?? [];
}

function placesIn(columns: string[]): Map<string, string> {
  const places = new Map<string, string>();
  for (const [column, text] of columns.entries())
    for (const [at, word] of wordsIn(text).entries())
      places.set(word, `${places.get(word) ?? ''} ${at * columns.length + column}`);
  return places;
}

/** Returns how many rows it changed. */
export function command(index: ChatIndex, table: string, name: string, value: number): number {
  const changes = (): number => index.get<{ n: number }>('SELECT total_changes() AS n')?.n ?? 0;
  const before = changes();
  index.run(`INSERT INTO ${table} (${table}, rank) VALUES (?, ?)`, name, BigInt(value));
  return changes() - before;
}

const passageCount = (index: ChatIndex): number =>
  index.get<{ n: number }>('SELECT count(*) AS n FROM passages')?.n ?? 0;
