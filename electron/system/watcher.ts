import { type FSWatcher, readdirSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { errorCode } from '#shared/base/errors';

const POLL_MS = 1000;
/** Resting this much longer than a look took bounds the cost of polling a large library. */
const POLL_REST_FACTOR = 30;

/** How each entry of a folder was. The key `null` stands for the folder itself, if it could be read. */
type Listing = Map<string | null, string>;

function listingOf(folder: string): Listing {
  const [, names] = attempt(() => readdirSync(folder));
  const listing: Listing = new Map(names ? [[null, '']] : []);
  for (const name of names ?? []) {
    const [, stats] = attempt(() => statSync(join(folder, name)));
    // As with a watcher, what happens inside a subfolder is no change to this one.
    const content = stats?.isFile() ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';
    listing.set(name, `${stats?.ino} ${content}`);
  }
  return listing;
}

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
  private watchers: FSWatcher[] = [];
  /** The folders that the system refuses to watch, as Linux does when its watches run out. */
  private readonly polled = new Map<string, Listing>();
  private pollTimer?: NodeJS.Timeout;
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
    clearTimeout(this.pollTimer);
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
    this.polled.clear();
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
          else if (errorCode(error) !== 'ENOENT') this.polled.set(folder, listingOf(folder));
        }
      }
    } finally {
      for (const watcher of previous) watcher.close();
      this.pollAfter(POLL_MS);
    }
  }

  private pollAfter(delay: number): void {
    if (this.polled.size === 0) return;
    this.pollTimer ??= setTimeout(() => {
      this.pollTimer = undefined;
      const began = performance.now();
      for (const [folder, before] of this.polled) {
        const now = listingOf(folder);
        this.polled.set(folder, now);
        for (const name of new Set([...before.keys(), ...now.keys()]))
          if (before.get(name) !== now.get(name)) this.job.heard(folder, name);
      }
      this.pollAfter(Math.max(POLL_MS, (performance.now() - began) * POLL_REST_FACTOR));
    }, delay);
  }
}
