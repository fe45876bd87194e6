import type { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { isSqliteError, openDatabase } from '../system/sqlite';

const PATIENCE_MS = 60_000;
const LONG_HOLD_MS = 15;
const COURTESY_MS = 3;

/**
 * The one lock that every writer takes, across threads and processes. It is a transaction on an empty
 * SQLite file, which the system releases when its holder is killed. Opening or deleting that file
 * by other means would break it.
 */
export class Lock {
  private database?: DatabaseSync;
  private queue: Promise<unknown> = Promise.resolve();
  private notBefore = 0;

  constructor(private readonly path: string) {}

  /** Not re-entrant: `work` must not ask for the lock again. */
  hold<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const turn = this.queue.then(async () => {
      const database = await this.acquire();
      const since = performance.now();
      try {
        return await work();
      } finally {
        database.exec('ROLLBACK');
        // Waiters poll, so a busy writer has to leave them a gap.
        if (performance.now() - since > LONG_HOLD_MS) this.notBefore = performance.now() + COURTESY_MS;
      }
    });
    this.queue = turn.catch(() => {});
    return turn;
  }

  close(): void {
    this.database?.close();
  }

  private async acquire(): Promise<DatabaseSync> {
    if (performance.now() < this.notBefore) await sleep(COURTESY_MS);
    this.database ??= openDatabase(this.path, 0);
    const deadline = performance.now() + PATIENCE_MS;
    while (performance.now() < deadline) {
      try {
        this.database.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
        return this.database;
      } catch (error) {
        if (!isSqliteError(error, 'busy')) throw error;
        await sleep(1);
      }
    }
    throw new Error('Another Backscroll process has been writing to the library for a minute. Try again.');
  }
}
