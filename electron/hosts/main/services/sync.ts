import { describeKept, describeSync, type SyncResult } from '#shared/sync';
import { readSyncSettings } from '../../../features/sync/settings';
import type { Home } from '../../../system/home';
import { watchSettings } from '../../../system/settings-file';
import type { Syncer } from '../../workers/sync-worker';
import { broadcast, broadcasts } from '../desktop/ipc';
import { logFailure } from '../desktop/log';
import type { LibraryThreads } from './library-threads';

const AFTER_START_MS = 3000;
const AFTER_CHANGE_MS = 30_000;
const EVERY_MS = 5 * 60_000;

/** Runs syncs on a thread of their own. While sync is by hand, there is no thread and no timer between them. */
export class Sync {
  readonly worker: Syncer;
  private syncs = 0;
  private isAutomatic = false;
  private next?: { at: number; timer: NodeJS.Timeout };
  private lastTrouble = '';

  constructor(
    private readonly home: Home,
    library: LibraryThreads,
  ) {
    this.worker = library.thread<Syncer>('sync', { idleMs: 0 }).call;
  }

  get isRunning(): boolean {
    return this.syncs > 0;
  }

  start(): void {
    watchSettings(this.home, 'sync', () => this.followSettings());
    broadcasts.on('library.changed', ({ type }) => {
      // It may be another library, with settings of its own.
      if (type === 'everything') this.followSettings();
      this.runWithin(AFTER_CHANGE_MS);
    });
  }

  /** Syncs, after any change that has to come first. */
  async run(first?: (worker: Syncer) => Promise<void>): Promise<SyncResult> {
    this.syncs++;
    broadcast('sync.changed', null);
    try {
      await first?.(this.worker);
      return await this.worker.sync();
    } finally {
      this.syncs--;
      broadcast('sync.changed', null);
    }
  }

  private followSettings(): void {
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
    this.followSettings();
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
