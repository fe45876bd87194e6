// Where removed text outlives its rows in the index's files, and how it is got out without writing them anew.

import { closeSync, fstatSync, fsyncSync, openSync, readSync, statSync, writeSync } from 'node:fs';
import { coded } from '#shared/base/errors';
import type { Cache } from './cache';
import type { ChatIndex } from './chat-index';
import { command, TABLES } from './full-text';
import { forgetDropped } from './index-writer';
import { PAGE_SIZE } from './schema';

/** Pages written in one step. */
const MERGE_STEP = 500;
/** By a page's first byte, for the kinds of page that hold rows. */
const HEADER_SIZES: Record<number, number> = { 2: 12, 5: 12, 10: 8, 13: 8 };
/** The start of a page says where its unused space is, so the rest is not read. */
const START = 8;

/** By path. Closing one would release the locks that SQLite holds on that file, throughout the process. */
const descriptors = new Map<string, number>();

/** Leaves no removed word in the index's files. Others may write to it between the steps. */
export function* erasingSteps(index: ChatIndex): Generator<void> {
  while (forgetDropped(index)) yield;
  while (lastStruckOut(index)) yield* rewriteTables(index);
  index.transaction(() => {
    for (const table of TABLES) renewPageKeys(index, table);
  });
  while (!blankUnusedSpace(index)) yield;
}

function* rewriteTables(index: ChatIndex): Generator<void> {
  const last = lastStruckOut(index);
  for (const table of TABLES) {
    // A negative step starts a merge of everything, and a positive one carries on with it.
    for (let step = -MERGE_STEP; command(index, table, 'merge', step) > 1; step = MERGE_STEP) yield;
  }
  index.run('DELETE FROM struck_out WHERE rowid <= ?', last);
}

/**
 * FTS5 finds a page by the start of the word that was first on it, and keeps that key when the word is
 * removed. The word that is first now serves as well. The layout is in FTS5's manual, under "Data structures".
 */
function renewPageKeys(index: ChatIndex, table: string): void {
  const outdated = index.all<{ segid: number; term: Uint8Array; block: Uint8Array | null }>(
    `SELECT segid, term, block FROM ${table}_idx LEFT JOIN ${table}_data ON id = (segid << 37) + (pgno >> 1)
     WHERE length(term) > 0 AND (block IS NULL OR NOT instr(block, term))`,
  );
  for (const { segid, term, block } of outdated) {
    const first = block && firstTermOn(Buffer.from(block));
    const where = 'WHERE segid = ?1 AND term = ?2';
    if (first) index.run(`UPDATE ${table}_idx SET term = ?3 ${where}`, segid, term, first);
    else index.run(`DELETE FROM ${table}_idx ${where}`, segid, term);
  }
}

function firstTermOn(page: Buffer): Buffer | undefined {
  let at = page.readUInt16BE(2);
  if (at >= page.length) return undefined;
  const varint = (): number => {
    let value = 0;
    do value = value * 128 + (page.readUInt8(at) & 127);
    while (page.readUInt8(at++) > 127);
    return value;
  };
  at = varint();
  const length = varint();
  return page.subarray(at, at + length);
}

/**
 * SQLite blanks a row that is deleted, but not the place that a row has moved from within its page, and only
 * VACUUM would. Returns false if someone wrote first.
 */
export function blankUnusedSpace(index: Cache): boolean {
  if (index.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy) throw coded('indexInUse');
  return index.transaction(() => {
    // With the log empty and nobody else able to write, the file stands still.
    if (statSync(`${index.path}-wal`).size > 0) return false;
    const file = descriptorOf(index.path);
    const page = Buffer.alloc(PAGE_SIZE);
    const blank = Buffer.alloc(PAGE_SIZE);
    // The first page holds only the schema.
    for (let at = PAGE_SIZE; readSync(file, page, 0, START, at) === START; at += PAGE_SIZE) {
      const header = HEADER_SIZES[page.readUInt8(0)];
      if (!header) continue;
      const start = header + 2 * page.readUInt16BE(3);
      const unused = page.subarray(start, page.readUInt16BE(5));
      const { length } = unused;
      if (
        length > 0 &&
        readSync(file, unused, 0, length, at + start) &&
        unused.compare(blank, 0, length) !== 0
      )
        writeSync(file, blank, 0, length, at + start);
    }
    fsyncSync(file);
    // There a lock belongs to its own descriptor, and an open one would keep the file from being removed.
    if (process.platform === 'win32' && descriptors.delete(index.path)) closeSync(file);
    // Or a page would be written back as it was remembered. Any write makes the other connections forget.
    index.exec(`PRAGMA shrink_memory; PRAGMA user_version = ${index.schema.version}`);
    return true;
  });
}

function descriptorOf(path: string): number {
  const known = descriptors.get(path);
  if (known !== undefined) {
    if (fstatSync(known).ino === statSync(path).ino) return known;
    closeSync(known);
    descriptors.delete(path);
  }
  const opened = openSync(path, 'r+');
  descriptors.set(path, opened);
  return opened;
}

const lastStruckOut = (index: ChatIndex): number =>
  index.get<{ n: number }>('SELECT max(rowid) AS n FROM struck_out')?.n ?? 0;
