import { chmodSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { pathToFileURL } from 'node:url';
import { once } from 'es-toolkit';
import { withoutCase } from '#shared/base/text';

const loadSqlite = once(() => {
  // Loading it prints a warning that is meant for programmers, so that one call has none.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  const sqlite = process.getBuiltinModule('node:sqlite');
  process.emitWarning = emitWarning;
  return sqlite;
});

/** In place of a path. */
export const IN_MEMORY = ':memory:';

export function openDatabase(path: string, timeout: number): DatabaseSync {
  const isFile = path !== IN_MEMORY;
  if (isFile) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const database = new (loadSqlite().DatabaseSync)(path, { timeout });
  // SQLite lets everyone read a new file, and gives the files beside it the same mode.
  if (isFile && statSync(path).mode & 0o077) chmodSync(path, 0o600);
  database.function('unicode_caseless', { deterministic: true }, (text) => withoutCase(String(text)));
  return database;
}

/**
 * Another program's database. While that has it closed, there is no log beside it, and even a read-only
 * connection would leave one there.
 */
export function openReadOnly(path: string): DatabaseSync {
  const url = pathToFileURL(path);
  if (!existsSync(`${path}-wal`)) url.search = 'immutable=1';
  return new (loadSqlite().DatabaseSync)(url, { readOnly: true, timeout: 5000 });
}

/** SQL for a value without its case or normal form. SQLite can do that only for ASCII, but much faster. */
export function caseless(value: string): string {
  return `iif(length(${value}) < octet_length(${value}), unicode_caseless(${value}), lower(${value}))`;
}

const CODES = { busy: [5], damaged: [11, 26], full: [13] };

/** For damage that SQLite itself cannot see. */
export function damagedError(message: string): Error {
  return Object.assign(new Error(message), { errcode: CODES.damaged[0] });
}

export function isSqliteError(error: unknown, kind: keyof typeof CODES): boolean {
  return error instanceof Error && 'errcode' in error && CODES[kind].includes(Number(error.errcode) & 0xff);
}
