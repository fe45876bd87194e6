import { truncateSync, unlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import { attempt } from 'es-toolkit';
import { coded, errorCode } from '#shared/base/errors';
import { entriesOf } from '../../system/files';
import { isHeld } from '../../system/held-files';
import { IN_MEMORY, isSqliteError, openDatabase } from '../../system/sqlite';
import { PAGE_SIZE } from './schema';

const BUSY_TIMEOUT_MS = 30_000;

const CACHE_KB = 8000;

interface Schema {
  sql: string;
  version: number;
}

/** A SQLite file that every process shares, and that holds nothing which cannot be worked out again. */
export class Cache {
  /** The file that it is in. */
  readonly path: string;
  protected readonly database: DatabaseSync;
  private readonly statements = new Map<string, StatementSync>();

  constructor(
    private readonly usualPath: string,
    readonly schema: Schema,
  ) {
    const opened = openUsable(usualPath, schema) ?? openUsable(usualPath, schema);
    if (!opened) throw coded('indexNotCreated', { path: usualPath });
    this.database = opened.database;
    this.path = opened.path;
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.prepared(sql).all(...values) as Row[];
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.prepared(sql).get(...values) as Row | undefined;
  }

  /** Whole-number columns of many rows. As text they cross from SQLite several times faster than row by row. */
  columns(names: string[], source: string, ...values: SQLInputValue[]): number[][] {
    const lists = names.map((name) => `group_concat(${name})`).join(', ');
    const row = this.get<Record<string, string | null>>(`SELECT ${lists} FROM ${source}`, ...values);
    return Object.values(row ?? {}).map((list) => JSON.parse(`[${list ?? ''}]`));
  }

  /** Differs once this or any other connection has changed it. */
  version(): string {
    const sql = "SELECT data_version || ' ' || total_changes() AS version FROM pragma_data_version";
    return this.get<{ version: string }>(sql)?.version ?? '';
  }

  /** Reads that all see it as it was at one moment. */
  snapshot<Result>(work: () => Result): Result {
    this.run('SAVEPOINT snapshot');
    try {
      return work();
    } finally {
      this.run('RELEASE snapshot');
    }
  }

  /** For pragmas, which act when they are prepared. */
  exec(sql: string): void {
    this.database.exec(sql);
  }

  /** Returns the key of the row last inserted. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.prepared(sql).run(...values).lastInsertRowid);
  }

  transaction<Result>(work: () => Result): Result {
    this.database.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.database.exec('COMMIT');
      return result;
    } finally {
      if (this.database.isTransaction) this.database.exec('ROLLBACK');
    }
  }

  close(): void {
    this.database.close();
    // This may have been the last connection to a file that was given up.
    const files = filesOf(this.usualPath);
    for (const { path, number } of files) if (number < lastNumber(files)) attempt(() => unlinkSync(path));
  }

  private prepared(sql: string): StatementSync {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

interface CacheFile {
  path: string;
  /** 0 for the usual name, and 2 for `index.sqlite.2`. */
  number: number;
}

/** With the files that SQLite keeps beside each. */
function filesOf(usualPath: string): CacheFile[] {
  if (usualPath === IN_MEMORY) return [];
  const [folder, usual] = [dirname(usualPath), basename(usualPath)];
  return entriesOf(folder).flatMap(({ name }) => {
    const found = name.startsWith(usual) && /^(?:\.(\d+))?(?:-wal|-shm)?$/.exec(name.slice(usual.length));
    return found ? { path: join(folder, name), number: Number(found[1] ?? 0) } : [];
  });
}

const lastNumber = (files: CacheFile[]): number => Math.max(0, ...files.map(({ number }) => number));

/** Where a cache is now. */
export function cachePath(usualPath: string): string {
  const number = lastNumber(filesOf(usualPath));
  return number > 0 ? `${usualPath}.${number}` : usualPath;
}

/**
 * Windows cannot remove a database that any thread or process has open, and an idle one may keep it for days.
 * There it is emptied instead, and the cache moves on to a numbered name.
 */
export function removeCache(usualPath: string): void {
  const files = filesOf(usualPath);
  const held = files.filter(({ path }) => {
    const [error] = attempt(() => unlinkSync(path));
    if (error && !isHeld(error) && errorCode(error) !== 'ENOENT') throw error;
    return isHeld(error);
  });
  if (held.length === 0) return;
  writeFileSync(`${usualPath}.${lastNumber(files) + 1}`, '');
  // That one is mapped into memory, and holds no text.
  for (const { path } of held) if (!path.endsWith('-shm')) truncateSync(path);
}

/** Opens or creates it. One that is damaged, or of another version, is removed instead. */
function openUsable(usualPath: string, schema: Schema): { database: DatabaseSync; path: string } | undefined {
  const path = cachePath(usualPath);
  const database = openDatabase(path, BUSY_TIMEOUT_MS);
  const version = (): unknown => database.prepare('PRAGMA user_version').get()?.user_version;
  try {
    if (version() === 0) {
      database.exec(`PRAGMA page_size = ${PAGE_SIZE}`);
      enableWriteAheadLog(database);
      database.exec('BEGIN IMMEDIATE');
      if (version() === 0) database.exec(`${schema.sql} PRAGMA user_version = ${schema.version};`);
      database.exec('COMMIT');
    }
    if (version() === schema.version) {
      database.exec(
        `PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -${CACHE_KB}`,
      );
      // Erasing writes to tables that FTS5 keeps for itself.
      database.enableDefensive(false);
      return { database, path };
    }
  } catch (error) {
    if (!isSqliteError(error, 'damaged')) throw error;
  }
  database.close();
  removeCache(usualPath);
  return undefined;
}

/** SQLite does not wait its turn for this change, and another process may be creating the file too. */
function enableWriteAheadLog(database: DatabaseSync): void {
  const deadline = performance.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      database.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if (!isSqliteError(error, 'busy') || performance.now() > deadline) throw error;
    }
  }
}
