import { rmSync } from 'node:fs';
import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import { coded } from '#shared/base/errors';
import { isSqliteError, openDatabase } from '../../system/sqlite';
import { PAGE_SIZE } from './schema';

const BUSY_TIMEOUT_MS = 30_000;

const CACHE_KB = 8000;

interface Schema {
  sql: string;
  version: number;
}

/** A SQLite file that every process shares, and that holds nothing which cannot be worked out again. */
export class Cache {
  protected readonly database: DatabaseSync;
  private readonly statements = new Map<string, StatementSync>();

  constructor(
    readonly path: string,
    readonly schema: Schema,
  ) {
    const database = openUsable(path, schema) ?? openUsable(path, schema);
    if (!database) throw coded('indexNotCreated', { path });
    this.database = database;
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
  }

  private prepared(sql: string): StatementSync {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

export function removeCache(path: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true });
}

/** Opens or creates it. One that is damaged, or of another version, is removed instead. */
function openUsable(path: string, schema: Schema): DatabaseSync | undefined {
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
      return database;
    }
  } catch (error) {
    if (!isSqliteError(error, 'damaged')) throw error;
  }
  database.close();
  removeCache(path);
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
