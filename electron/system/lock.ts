import { statSync, truncateSync } from 'node:fs';
import type { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { inTurns } from '#shared/base/async';
import { coded } from '#shared/base/errors';
import { isSqliteError, openDatabase } from './sqlite';

const PATIENCE_MS = 60_000;
const LONG_HOLD_MS = 15;
const COURTESY_MS = 3;

/**
 * The one lock that every writer takes, across threads and processes. It is a transaction on an empty
 * SQLite file, which the system releases when its holder is killed. Opening that file by other means
 * would break it.
 */
export class Lock {
  private file?: { database: DatabaseSync; inode?: number };
  private readonly inTurn = inTurns();
  private notBefore = 0;

  constructor(private readonly path: string) {}

  /** Not re-entrant: `work` must not ask for the lock again. */
  hold<Result>(work: () => Result | Promise<Result>, patienceMs = PATIENCE_MS): Promise<Result> {
    return this.inTurn(async () => {
      const database = await this.acquire(patienceMs);
      const since = performance.now();
      try {
        return await work();
      } finally {
        database.exec('ROLLBACK');
        // Waiters poll, so a busy writer has to leave them a gap.
        if (performance.now() - since > LONG_HOLD_MS) this.notBefore = performance.now() + COURTESY_MS;
      }
    });
  }

  close(): void {
    this.file?.database.close();
    this.file = undefined;
  }

  /** For a lock that nothing else would close. The next `hold` opens it again. */
  closeInTurn(): void {
    void this.inTurn(async () => this.close());
  }

  private async acquire(patienceMs: number): Promise<DatabaseSync> {
    if (performance.now() < this.notBefore) await sleep(COURTESY_MS);
    const inode = (): number | undefined => statSync(this.path, { throwIfNoEntry: false })?.ino;
    const deadline = performance.now() + patienceMs;
    for (;;) {
      // A lock on a file that someone has deleted would keep nobody out.
      if (this.file?.inode !== inode()) this.close();
      this.file ??= { database: openDatabase(this.path, 0), inode: inode() };
      try {
        begin(this.file.database, this.path);
        return this.file.database;
      } catch (error) {
        if (!isSqliteError(error, 'busy')) throw error;
        if (performance.now() >= deadline) throw coded('lockBusy');
        await sleep(1);
      }
    }
  }
}

/** The same kind of lock, for a moment's work. It blocks the thread while it waits. */
export function withLockSync<Result>(path: string, work: () => Result): Result {
  using database = openDatabase(path, PATIENCE_MS);
  begin(database, path);
  return work();
}

function begin(database: DatabaseSync, path: string): void {
  const sql = 'PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE';
  try {
    database.exec(sql);
  } catch (error) {
    if (!isSqliteError(error, 'damaged')) throw error;
    // Nobody can be holding a file that SQLite refuses.
    truncateSync(path);
    database.exec(sql);
  }
}
