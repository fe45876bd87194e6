import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';

// Loading node:sqlite prints a warning that is meant for programmers, not for users.
process.removeAllListeners('warning');
const sqlite = process.getBuiltinModule('node:sqlite');

export function openDatabase(path: string, timeout: number): DatabaseSync {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return new sqlite.DatabaseSync(path, { timeout });
}

const CODES = { busy: [5], damaged: [11, 26] };

export function isSqliteError(error: unknown, kind: keyof typeof CODES): boolean {
  return error instanceof Error && 'errcode' in error && CODES[kind].includes(Number(error.errcode) & 0xff);
}
