import { type FSWatcher, watch } from 'node:fs';
import { attempt } from 'es-toolkit';
import { errorCode } from '#shared/base/errors';
export interface Watch {
  /** How long changes gather before they are dealt with. */
  settleMs: number;
  /** Asked again whenever anything may have changed. Each has a watcher: a recursive one loses sight of a file after its first atomic save. */
  folders(): string[];
  /** Calls `note` if the event matters. */
  heard(folder: string, name: string | null): void;
  /** Deals with the paths noted, or with everything. Returns how long to rest. */
  catchUp(only?: string[]): Promise<number>;
  /** Returns how long to wait before trying everything again. */
  failed(error: unknown): number;
}

/** Follows folders, and catches up with what changed in them, one run at a time. It starts with everything. */
export class Watcher {
  /** Why some folder is not being watched. */
  blindness?: unknown;
  private watchers: FSWatcher[] = [];
  private touched: Set<string> | 'everything' = 'everything';
  private timer?: NodeJS.Timeout;
  private running?: Promise<void>;
  private isStopped = false;

  constructor(private readonly job: Watch) {
    this.schedule(0);
  }

  /** Without a path, anything may have changed. */
  note(path?: string): void {
    if (path === undefined) this.touched = 'everything';
    else if (this.touched !== 'everything') this.touched.add(path);
    this.schedule(this.job.settleMs);
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    clearTimeout(this.timer);
    for (const watcher of this.watchers) watcher.close();
    await this.running;
  }

  private schedule(delay: number): void {
    if (this.running || this.isStopped) return;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      if (this.touched !== 'everything' && this.touched.size === 0) return;
      this.running = this.run().then((rest) => {
        this.running = undefined;
        this.schedule(rest);
      });
    }, delay);
  }

  private async run(): Promise<number> {
    const only = this.touched === 'everything' ? undefined : [...this.touched];
    this.touched = new Set();
    try {
      if (!only) this.watchFolders();
      return await this.job.catchUp(only);
    } catch (error) {
      this.touched = 'everything';
      return this.isStopped ? 0 : this.job.failed(error);
    }
  }

  private watchFolders(): void {
    const previous = this.watchers.splice(0);
    const watched = new Set<string>();
    this.blindness = undefined;
    try {
      // A folder made between a look and its parent's watcher shows up in the next look.
      for (let before = -1; before < watched.size; ) {
        before = watched.size;
        for (const folder of this.job.folders().filter((each) => !watched.has(each))) {
          watched.add(folder);
          const [error, watcher] = attempt(() =>
            watch(folder, (_event, name) => this.job.heard(folder, name)),
          );
          if (watcher) this.watchers.push(watcher.on('error', () => this.note()));
          else if (errorCode(error) !== 'ENOENT') this.blindness = error;
        }
      }
    } finally {
      for (const watcher of previous) watcher.close();
    }
  }
}
