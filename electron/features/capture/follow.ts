import { existsSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { clamp } from 'es-toolkit';
import type { CaptureTool } from '#shared/capture';
import type { Library } from '../../store/library/library';
import { reconcile } from '../../store/library/reconcile';
import { isWithin, nearestExisting } from '../../system/files';
import { Watcher } from '../../system/watcher';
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
  private readonly watcher: Watcher;

  constructor(
    private readonly library: Library,
    private readonly tool: CaptureTool,
    private readonly root: string,
    private readonly onPass: (madePrivate: number) => void,
  ) {
    this.watcher = new Watcher({
      settleMs: SETTLE_MS,
      // Until the tool is first used, its folder does not exist.
      folders: () =>
        existsSync(root)
          ? scanTool(tool, root).folders.map((folder) => join(root, folder))
          : [nearestExisting(root)],
      heard: (folder, name) => this.changed(folder, name),
      catchUp: (only) => this.catchUp(only),
      failed: (error) => {
        this.problem = error;
        onPass(0);
        return RETRY_MS;
      },
    });
  }

  stop(): Promise<void> {
    return this.watcher.stop();
  }

  private async catchUp(only?: string[]): Promise<number> {
    const { library, tool } = this;
    const began = performance.now();
    if (this.watcher.blindness) throw this.watcher.blindness;
    if (!only) await reconcile(library);
    const paths = only ?? scanTool(tool, this.root).transcripts;
    await capturePass(
      library,
      paths.map((path) => ({ tool, path })),
    );
    this.problem = undefined;
    this.onPass(takeMadePrivate(library));
    return clamp((performance.now() - began) * REST_FACTOR, SETTLE_MS, LONGEST_REST_MS);
  }

  private changed(folder: string, name: string | null): void {
    const location = join(folder, name ?? '');
    const path = relative(this.root, location).replaceAll(sep, '/');
    const { transcripts, folders, format } = TOOLS[this.tool];
    if (transcripts.test(path)) this.watcher.note(location);
    else if (
      !name ||
      folders.test(path) ||
      isWithin(location, this.root) ||
      [basename(this.root), format.titlesFile].includes(path)
    )
      this.watcher.note();
  }
}
