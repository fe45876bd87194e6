import { rmSync } from 'node:fs';
import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import { coded } from '#shared/base/errors';
import type { Json } from '#shared/base/json';
import type { ChatView, ShownMessage } from '#shared/chat-view';
import type { Stamp } from '../../system/files';
import { isSqliteError, openDatabase } from '../../system/sqlite';
import { type Body, messagesIn } from './body';
import { type PostingChange, writePostings } from './full-text';
import { INDEX_SCHEMA, INDEX_VERSION, PAGE_SIZE } from './schema';

const BUSY_TIMEOUT_MS = 30_000;
const CACHE_KB = 8000;

/** A cache of the chat files, in SQLite. Deleting it loses nothing. */
export class ChatIndex {
  private readonly database: DatabaseSync;
  private readonly statements = new Map<string, StatementSync>();
  private postings: PostingChange[] = [];

  constructor(readonly path: string) {
    const database = openUsable(path) ?? openUsable(path);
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

  /** Differs once this or any other connection has changed the index. */
  version(): string {
    const sql = "SELECT data_version || ' ' || total_changes() AS version FROM pragma_data_version";
    return this.get<{ version: string }>(sql)?.version ?? '';
  }

  /** Reads that all see the index as it was at one moment. */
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

  /**
   * Puts a write to the full-text tables off until the transaction's end. Between other writes, each would make
   * SQLite flush a segment of its own, which doubles the cost of indexing.
   */
  post(change: PostingChange): void {
    if (this.database.isTransaction) this.postings.push(change);
    else this.transaction(() => this.post(change));
  }

  transaction<Result>(work: () => Result): Result {
    this.database.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      writePostings(this, this.postings);
      this.database.exec('COMMIT');
      return result;
    } finally {
      this.postings = [];
      if (this.database.isTransaction) this.database.exec('ROLLBACK');
    }
  }

  close(): void {
    this.database.close();
  }

  stamps(): Map<string, Stamp> {
    const statement = this.database.prepare('SELECT path, stamp FROM files');
    statement.setReturnArrays(true);
    return new Map(statement.all() as unknown as [string, Stamp][]);
  }

  stampAt(path: string): Stamp | null {
    return this.fileAt(path)?.stamp ?? null;
  }

  chatAt(path: string): string | undefined {
    return this.fileAt(path)?.chat ?? undefined;
  }

  problemAt(path: string): string | undefined {
    return this.fileAt(path)?.problem ?? undefined;
  }

  /** The shortest first: conflict copies add to the original's name. */
  pathsOf(id: string): string[] {
    const sql = 'SELECT path FROM files WHERE chat = ? ORDER BY length(path), path';
    return this.all<{ path: string }>(sql, id).map(({ path }) => path);
  }

  /** Whether any file holds this chat. */
  has(id: string): boolean {
    return this.pathsOf(id).length > 0;
  }

  /** Folders and links too. */
  unreadableFiles(): { path: string; problem: string }[] {
    return this.all('SELECT path, problem FROM files WHERE problem NOT NULL ORDER BY path');
  }

  /** At most two, which is enough to tell a unique prefix from an ambiguous one. */
  idsStartingWith(prefix: string): string[] {
    const sql = "SELECT id FROM chats WHERE id >= ?1 AND id < ?1 || 'g' LIMIT 2";
    return this.all<{ id: string }>(sql, prefix.toLowerCase()).map(({ id }) => id);
  }

  idsFromOrigin(origin: string): string[] {
    return this.all<{ id: string }>('SELECT id FROM chats WHERE origin = ?', origin).map(({ id }) => id);
  }

  latestTitled(title: string): string | undefined {
    return this.get<{ id: string }>('SELECT id FROM chats WHERE title = ? ORDER BY updated DESC', title)?.id;
  }

  view(id: string): Json<ChatView> | undefined {
    return this.get<{ json: string }>('SELECT json FROM views JOIN chats ON chat = key WHERE id = ?', id)
      ?.json;
  }

  /** Positions `start` up to `end` of the active branch. */
  messages(id: string, start: number, end: number): ShownMessage[] {
    const passages = this.all<Body & { first: number; length: number }>(
      `SELECT first, messages AS length, json, text FROM chats
       JOIN passages ON chat = chats.key JOIN bodies ON passage = passages.key
       WHERE id = ? AND first + count > ? AND first < min(?, messages) ORDER BY first`,
      id,
      start,
      end,
    );
    return passages.flatMap(({ first, length, ...body }) =>
      messagesIn(body).slice(Math.max(0, start - first), Math.min(end, length) - first),
    );
  }

  private fileAt(path: string): { stamp: Stamp; chat: string | null; problem: string | null } | undefined {
    return this.get('SELECT stamp, chat, problem FROM files WHERE path = ?', path);
  }

  private prepared(sql: string): StatementSync {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

export function removeIndex(path: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true });
}

/** Opens or creates the index. One that is damaged, or of another version, is removed instead. */
function openUsable(path: string): DatabaseSync | undefined {
  const database = openDatabase(path, BUSY_TIMEOUT_MS);
  const version = (): unknown => database.prepare('PRAGMA user_version').get()?.user_version;
  try {
    if (version() === 0) {
      database.exec(`PRAGMA page_size = ${PAGE_SIZE}`);
      enableWriteAheadLog(database);
      database.exec('BEGIN IMMEDIATE');
      if (version() === 0) database.exec(`${INDEX_SCHEMA} PRAGMA user_version = ${INDEX_VERSION};`);
      database.exec('COMMIT');
    }
    if (version() === INDEX_VERSION) {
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
  removeIndex(path);
  return undefined;
}

/** SQLite does not wait its turn for this change, and another process may be creating the index too. */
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
