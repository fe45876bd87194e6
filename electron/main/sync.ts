import { describeKept, describeSync, type SyncResult } from '#shared/sync';
import { readSyncSettings, SETTINGS_FILE } from '../sync/settings';
import type { Home } from '../system/home';
import type { Syncer } from '../workers/sync-worker';
import { type Thread, thread } from '../workers/thread';
import { broadcast, broadcasts } from './ipc';
import { logFailure } from './log';
import { watchConfig } from './watch-config';

const AFTER_START_MS = 3000;
const AFTER_CHANGE_MS = 30_000;
const EVERY_MS = 5 * 60_000;

/** Runs syncs on a thread of their own. While sync is by hand, there is no thread and no timer between them. */
export class Sync {
  private readonly worker: Thread<Syncer>;
  private calls = 0;
  private syncs = 0;
  private isAutomatic = false;
  private next?: { at: number; timer: NodeJS.Timeout };
  private lastTrouble = '';

  constructor(private readonly home: Home) {
    this.worker = thread('sync-worker', home);
  }

  get isRunning(): boolean {
    return this.syncs > 0;
  }

  start(): void {
    watchConfig(this.home, SETTINGS_FILE, () => this.obey());
    broadcasts.on('library.changed', ({ ids }) => {
      // It may be another library, with settings of its own.
      if (!ids) this.obey();
      this.runWithin(AFTER_CHANGE_MS);
    });
    this.obey();
  }

  async ask<Result>(request: (worker: Syncer) => Promise<Result>): Promise<Result> {
    this.calls++;
    try {
      return await request(this.worker.call);
    } finally {
      if (--this.calls === 0) void this.worker.stop();
    }
  }

  /** Syncs, after any change that has to come first. */
  async run(first?: (worker: Syncer) => Promise<void>): Promise<SyncResult> {
    this.syncs++;
    broadcast('sync.changed', null);
    try {
      return await this.ask(async (worker) => {
        await first?.(worker);
        return worker.sync();
      });
    } finally {
      this.syncs--;
      broadcast('sync.changed', null);
    }
  }

  private obey(): void {
    const wasAutomatic = this.isAutomatic;
    this.isAutomatic = false;
    try {
      const { remote, automatic } = readSyncSettings(this.home);
      this.isAutomatic = automatic && remote !== null;
    } catch (error) {
      report(error);
    }
    if (!wasAutomatic) this.runWithin(AFTER_START_MS);
    broadcast('sync.changed', null);
  }

  private runWithin(delay: number): void {
    const at = performance.now() + delay;
    if (!this.isAutomatic || (this.next && this.next.at <= at)) return;
    clearTimeout(this.next?.timer);
    this.next = { at, timer: setTimeout(() => this.runUnasked().catch(report), delay).unref() };
  }

  private async runUnasked(): Promise<void> {
    this.next = undefined;
    this.obey();
    this.runWithin(this.isRunning ? AFTER_CHANGE_MS : EVERY_MS);
    if (!this.isAutomatic || this.isRunning) return;
    const result = await this.run();
    if (result.kept) broadcast('notice', describeKept(result));
    // Said once, not every few minutes.
    const trouble = result.error ? 'error' : result.secrets.map(({ id }) => id).join();
    if (trouble && trouble !== this.lastTrouble) {
      const what = result.error ? describeSync(result) : 'Something in your library looks like a secret.';
      broadcast('notice', `Sync stopped. ${what} See Sync in Settings.`);
    }
    this.lastTrouble = trouble;
  }
}

function report(error: unknown): void {
  logFailure('Sync', error);
}
