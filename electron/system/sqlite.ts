import { chmodSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';

// Loading node:sqlite prints a warning that is meant for programmers, not for users.
process.removeAllListeners('warning');
const sqlite = process.getBuiltinModule('node:sqlite');

export function openDatabase(path: string, timeout: number): DatabaseSync {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const database = new sqlite.DatabaseSync(path, { timeout });
  // SQLite lets everyone read a new file, and gives the files beside it the same mode.
  if (statSync(path).mode & 0o077) chmodSync(path, 0o600);
  return database;
}

const CODES = { busy: [5], damaged: [11, 26], full: [13] };

/** For damage that SQLite itself cannot see. */
export function damagedError(message: string): Error {
  return Object.assign(new Error(message), { errcode: CODES.damaged[0] });
}

export function isSqliteError(error: unknown, kind: keyof typeof CODES): boolean {
  return error instanceof Error && 'errcode' in error && CODES[kind].includes(Number(error.errcode) & 0xff);
}
