import { join, sep } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import type { Stamp } from '../system/files';
import { rmSync } from '../system/held-files';
import type { Home } from '../system/home';
import { isSqliteError, openDatabase } from '../system/sqlite';

const BUSY_TIMEOUT_MS = 30_000;

export interface TranscriptNotes {
  /** The `READER_VERSION` that read it. What an earlier one noted is not trusted. */
  version?: number;
  /** When the level that it was read at was chosen. Choosing again has it read again. */
  keepSince?: string;
  /** Where the session ran. */
  folder?: string;
  /** The session's id, and a hash of the title that its tool keeps apart. */
  session?: string;
  name?: string;
  /** The session that this one is a copy of. That one's transcript expires first. */
  original?: string;
  /** A hash of the sessions that it goes on from, once they have proved fit to save. They may expire later. */
  cleared?: string;
  /** The chat that it would be, were it not private. */
  withheld?: string;
  /** The transcript as it was when it was last dealt with. */
  stamp?: Stamp;
  bookmark?: Bookmark;
  chat?: string;
  /** A hash of the chat's title. */
  title?: string;
  /** Whether the user had deleted the chat, so that nothing was saved. */
  isDeleted?: boolean;
  savedAt?: string;
  /** Why the last attempt failed. */
  problem?: string;
}

/** What capture knows of each transcript, by its path. It holds no text, and losing it only costs a re-read. */
export class CaptureLedger implements Disposable {
  private readonly database: DatabaseSync;

  constructor(home: Home) {
    const path = join(home.cache, 'capture.sqlite');
    try {
      this.database = open(path);
    } catch (error) {
      if (!isSqliteError(error, 'damaged')) throw error;
      rmSync(path);
      this.database = open(path);
    }
  }

  get(path: string): TranscriptNotes {
    const row = this.database
      .prepare("SELECT json_patch('{}', entry) AS entry FROM transcripts WHERE path = ?")
      .get(path);
    return row ? JSON.parse(String(row.entry)) : {};
  }

  lastSavedUnder(root: string): string | null {
    const sql = "SELECT max(entry ->> 'savedAt') AS time FROM transcripts WHERE instr(path, ?) = 1";
    return this.database.prepare(sql).get(root + sep)?.time as string | null;
  }

  /** Changes only the fields given. An undefined one is removed. */
  update(entries: Map<string, TranscriptNotes>): void {
    if (entries.size === 0) return;
    const patches = JSON.stringify(Object.fromEntries(entries), (_key, value) => value ?? null);
    const sql = `INSERT INTO transcripts SELECT key, value FROM json_each(?) WHERE true
      ON CONFLICT DO UPDATE SET entry = json_patch(entry, excluded.entry)`;
    this.database.prepare(sql).run(patches);
  }

  /** Notes that capture made these chats private. */
  noteMadePrivate(chats: string[]): void {
    const sql = 'INSERT OR REPLACE INTO made_private SELECT value, false FROM json_each(?)';
    if (chats.length > 0) this.database.prepare(sql).run(JSON.stringify(chats));
  }

  madePrivate(): string[] {
    return this.database
      .prepare('SELECT chat FROM made_private')
      .all()
      .map(({ chat }) => String(chat));
  }

  /** How many of them the user has yet to hear of. The hook has no way to tell them. */
  takeUntold(): number {
    return Number(
      this.database.prepare('UPDATE made_private SET is_told = true WHERE NOT is_told').run().changes,
    );
  }

  /** The `READER_VERSION` for which the chats in the library were last looked over. */
  get reviewed(): number {
    return Number(this.database.prepare('PRAGMA user_version').get()?.user_version);
  }

  set reviewed(version: number) {
    this.database.exec(`PRAGMA user_version = ${version}`);
  }

  [Symbol.dispose](): void {
    this.database.close();
  }
}

function open(path: string): DatabaseSync {
  const database = openDatabase(path, BUSY_TIMEOUT_MS);
  try {
    database.exec('CREATE TABLE IF NOT EXISTS transcripts (path TEXT PRIMARY KEY, entry TEXT NOT NULL)');
    database.exec(
      'CREATE TABLE IF NOT EXISTS made_private (chat TEXT PRIMARY KEY, is_told INTEGER NOT NULL)',
    );
    // Reads every page, so that damage anywhere shows now.
    database.exec(
      'SELECT sum(length(entry)), max(path) FROM transcripts NOT INDEXED; SELECT count(path) FROM transcripts',
    );
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** How far a log has been read. */
export interface Bookmark {
  /** Just past the last whole line, in bytes and in lines. */
  end: number;
  lines: number;
  /** The bytes of the lines that mattered. */
  spans: [start: number, end: number][];
  /** Tells a file that has grown from one that was rewritten. */
  fingerprint: string;
}
