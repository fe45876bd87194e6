import { existsSync, statSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { attempt, clamp } from 'es-toolkit';
import type { CaptureTool } from '#shared/capture';
import { AGENTS } from '../../formats/agents/agent-list';
import type { Library } from '../../store/library/library';
import { reconcile } from '../../store/library/reconcile';
import { entriesOf, isWithin, nearestExisting } from '../../system/files';
import { Watcher } from '../../system/watcher';
import { capturePass, takeMadePrivate } from './pass';
import { rootsOf, scanTool } from './tools';

const SETTLE_MS = 400;
const RETRY_MS = 30_000;
/** A busy agent writes all the time. Resting this much longer than a pass took bounds the cost of following it. */
const REST_FACTOR = 5;
const LONGEST_REST_MS = 5000;

/** Saves a tool's sessions as they grow. It runs only when a file has changed. */
export class Follower {
  /** Why it is not working, if it is not. */
  problem?: unknown;
  private readonly watcher: Watcher;
  /** How each file of a database last was. */
  private readonly written = new Map<string, string>();

  constructor(
    private readonly library: Library,
    private readonly tool: CaptureTool,
    private readonly root: string,
    private readonly onPass: (madePrivate: number) => void,
  ) {
    this.watcher = new Watcher({
      settleMs: SETTLE_MS,
      // Until the tool is first used, its folder does not exist.
      folders: () => [...(existsSync(root) ? [] : [nearestExisting(root)]), ...scanTool(tool, root).folders],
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
    if (!only) await reconcile(library);
    const paths = (!AGENTS[tool].database && only) || scanTool(tool, this.root).transcripts;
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
    const root = rootsOf(this.tool, this.root).find((each) => isWithin(each, location)) ?? this.root;
    const path = relative(root, location).replaceAll(sep, '/');
    const { transcripts, folders, titlesFile, database, companion } = AGENTS[this.tool];
    if (database && transcripts.test(path.replace(/-wal$/, ''))) {
      if (this.wasWritten(location)) this.watcher.note(location);
    } else if (transcripts.test(path)) this.watcher.note(location);
    else if (
      !name ||
      folders.test(path) ||
      isWithin(location, root) ||
      [basename(root), titlesFile].includes(path)
    )
      this.watcher.note();
    else if (companion)
      for (const each of this.transcriptsIn(root, folder))
        if (companion.pathFor(each) === name) this.watcher.note(each);
  }

  private transcriptsIn(root: string, folder: string): string[] {
    return (attempt(() => entriesOf(folder))[1] ?? [])
      .map(({ name }) => join(folder, name))
      .filter((path) => AGENTS[this.tool].transcripts.test(relative(root, path).replaceAll(sep, '/')));
  }

  /** Merely opening a database can set off an event, so our own reading would never end. */
  private wasWritten(path: string): boolean {
    const [, stats] = attempt(() => statSync(path));
    const before = this.written.get(path);
    return this.written.set(path, `${stats?.size} ${stats?.mtimeMs}`).get(path) !== before;
  }
}
