import { existsSync, type FSWatcher, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { clamp } from 'es-toolkit';
import type { CaptureTool } from '#shared/capture';
import type { Library } from '../../library/library';
import { reconcile } from '../../library/reconcile';
import { errorCode } from '../../system/files';
import { capturePass, takeMadePrivate } from './pass';
import { scanTool, TOOLS } from './tools';

const SETTLE_MS = 400;
const RETRY_MS = 30_000;
/** A busy agent writes all the time. Resting this much longer than a pass took bounds the cost of following it. */
const REST_FACTOR = 5;
const LONGEST_REST_MS = 5000;

/** Saves a tool's sessions as they grow. It runs only when the system reports a change. */
export class Follower {
  /** Why it is not working, if it is not. */
  problem?: unknown;
  private watchers: FSWatcher[] = [];
  private touched: Set<string> | 'everything' = 'everything';
  private timer?: NodeJS.Timeout;
  private running?: Promise<void>;
  private isStopped = false;
  private madePrivate = 0;

  constructor(
    private readonly library: Library,
    private readonly tool: CaptureTool,
    private readonly root: string,
    private readonly onPass: (madePrivate: number) => void,
  ) {
    this.schedule(0);
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    clearTimeout(this.timer);
    await this.running;
    for (const watcher of this.watchers) watcher.close();
  }

  private note(path?: string): void {
    if (path === undefined) this.touched = 'everything';
    else if (this.touched !== 'everything') this.touched.add(path);
    this.schedule(SETTLE_MS);
  }

  private schedule(delay: number): void {
    if (this.running || this.isStopped || (this.touched !== 'everything' && this.touched.size === 0)) return;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.running = this.catchUp().then((rest) => {
        this.running = undefined;
        this.onPass(this.madePrivate);
        this.madePrivate = 0;
        this.schedule(rest);
      });
    }, delay);
  }

  /** Returns how long to rest. */
  private async catchUp(): Promise<number> {
    const { library, tool, touched } = this;
    const began = performance.now();
    this.touched = new Set();
    try {
      if (touched === 'everything') {
        this.watchFolders();
        await reconcile(library);
      }
      const paths = touched === 'everything' ? scanTool(tool, this.root).transcripts : [...touched];
      await capturePass(
        library,
        paths.map((path) => ({ tool, path })),
      );
      this.madePrivate = takeMadePrivate(library);
      this.problem = undefined;
      return clamp((performance.now() - began) * REST_FACTOR, SETTLE_MS, LONGEST_REST_MS);
    } catch (error) {
      this.problem = error;
      this.touched = 'everything';
      return RETRY_MS;
    }
  }

  /** One watcher a folder, as a recursive one would also watch every subagent and tool result. */
  private watchFolders(): void {
    const { root, tool } = this;
    const previous = this.watchers;
    this.watchers = [];
    try {
      // Until the tool is first used, its folder does not exist.
      let below = root;
      while (!existsSync(dirname(below))) below = dirname(below);
      if (!existsSync(root)) this.watch(dirname(below), (name) => name === basename(below) && this.note());

      // A folder made between a scan and its parent's watcher shows up in the next scan.
      const watched = new Set<string>();
      for (let before = -1; before < watched.size; ) {
        before = watched.size;
        for (const folder of scanTool(tool, root).folders) {
          if (!watched.has(folder)) this.watch(join(root, folder), (name) => this.changed(folder, name));
          watched.add(folder);
        }
      }
    } finally {
      for (const watcher of previous) watcher.close();
    }
  }

  private watch(folder: string, listener: (name: string | null) => void): void {
    try {
      this.watchers.push(watch(folder, (_event, name) => listener(name)).on('error', () => this.note()));
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
    }
  }

  private changed(folder: string, name: string | null): void {
    const path = folder ? `${folder}/${name}` : (name ?? '');
    const { transcripts, folders, format } = TOOLS[this.tool];
    if (transcripts.test(path)) this.note(join(this.root, path));
    else if (!name || folders.test(path) || [basename(this.root), format.titlesFile].includes(path))
      this.note();
  }
}
