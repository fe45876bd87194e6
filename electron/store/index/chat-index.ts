import type { Json } from '#shared/base/json';
import type { ChatView, ShownMessage } from '#shared/chat-view';
import type { Stamp } from '../../system/files';
import { messagesIn } from './body';
import { Cache } from './cache';
import { type PostingChange, writePostings } from './full-text';
import { INDEX_SCHEMA, INDEX_VERSION } from './schema';

/** A cache of the chat files, in SQLite. Deleting it loses nothing. */
export class ChatIndex extends Cache {
  private postings: PostingChange[] = [];

  constructor(path: string) {
    super(path, { sql: INDEX_SCHEMA, version: INDEX_VERSION });
    this.database.function('regexp', { deterministic: true }, (pattern, text) =>
      Number(new RegExp(String(pattern), 'iu').test(String(text))),
    );
  }

  /**
   * Puts a write to the full-text tables off until the transaction's end. Between other writes, each would make
   * SQLite flush a segment of its own, which doubles the cost of indexing.
   */
  post(change: PostingChange): void {
    if (this.database.isTransaction) this.postings.push(change);
    else this.transaction(() => this.post(change));
  }

  override transaction<Result>(work: () => Result): Result {
    try {
      return super.transaction(() => {
        const result = work();
        writePostings(this, this.postings);
        return result;
      });
    } finally {
      this.postings = [];
    }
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
    const passages = this.all<{ first: number; length: number; body: Uint8Array }>(
      `SELECT first, messages AS length, body FROM chats
       JOIN passages ON chat = chats.key JOIN bodies ON passage = passages.key
       WHERE id = ? AND first + count > ? AND first < min(?, messages) ORDER BY first`,
      id,
      start,
      end,
    );
    return passages.flatMap(({ first, length, body }) =>
      messagesIn(body).slice(Math.max(0, start - first), Math.min(end, length) - first),
    );
  }

  private fileAt(path: string): { stamp: Stamp; chat: string | null; problem: string | null } | undefined {
    return this.get('SELECT stamp, chat, problem FROM files WHERE path = ?', path);
  }
}
