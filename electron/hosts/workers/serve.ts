import { constants, setPriority } from 'node:os';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { BirpcReturn } from 'birpc';
import { attempt, mapValues, throttle, uniq } from 'es-toolkit';
import type { LibraryChange } from '#shared/ipc/library';
import type { Library } from '../../store/library/library';
import type { Home } from '../../system/home';
import { connect } from '../../system/thread';
import { openLibraryAt } from '../library';

const PROGRESS_MS = 100;
const TELL_MS = 250;

/**
 * Offers functions of the library to the thread that started this one, and returns the way to call it back.
 * With `tellsAsItGoes`, a long call's changes are not kept for its end, so each must be indexed as it is made.
 */
export function serve<Callbacks extends object = object>(
  functions: Record<string, (library: Library, ...args: never[]) => unknown>,
  { tellsAsItGoes = false } = {},
): BirpcReturn<Callbacks> {
  let opening: Promise<Library> | undefined;
  let calls = 0;
  let timer: NodeJS.Timeout | undefined;
  const untold: LibraryChange[] = [];

  /** A call's changes are told together when it ends, by when the index has them, and before its answer. */
  function tell(): void {
    clearTimeout(timer);
    timer = undefined;
    const changes = untold.splice(0);
    const ids = uniq(changes.flatMap((change) => (change.type === 'chats' ? change.ids : [])));
    const widest =
      changes.find(({ type }) => type === 'everything') ??
      (ids.length > 0 ? { type: 'chats', ids } : changes[0]);
    if (widest) void main.changed(widest);
  }

  async function open(): Promise<Library> {
    try {
      const library = await openLibraryAt(workerData as Home);
      library.feed.on('change', (change) => {
        untold.push(change);
        if (calls === 0) tell();
        else if (tellsAsItGoes) timer ??= setTimeout(tell, TELL_MS);
      });
      return library;
    } catch (error) {
      opening = undefined;
      throw error;
    }
  }

  const bound = mapValues(functions, (run) => async (...args: never[]) => {
    opening ??= open();
    const library = await opening;
    calls++;
    return library
      .withIndex(() => run(library, ...args))
      .finally(() => {
        calls--;
        tell();
      });
  });
  const main = connect<{ changed(change: LibraryChange): void }>(parentPort as MessagePort, bound);
  return main as unknown as BirpcReturn<Callbacks>;
}

/** The means to begin, follow and cancel an import or an export, for a thread that does one at a time. */
export function longJob<Progress>(report: (progress: Progress) => unknown): {
  /** The thread gives way to typing from then on. One that only makes previews never calls this. */
  begin(): { signal: AbortSignal; onProgress(progress: Progress): void };
  cancel(library: Library): void;
} {
  const stopper = new AbortController();
  const onProgress = throttle((progress: Progress) => void report(progress), PROGRESS_MS, {
    edges: ['leading'],
  });
  return {
    begin() {
      // On Linux this slows one thread and those that it starts. Elsewhere it would slow the whole app.
      if (process.platform === 'linux') attempt(() => setPriority(constants.priority.PRIORITY_BELOW_NORMAL));
      return { signal: stopper.signal, onProgress };
    },
    cancel: () => stopper.abort(),
  };
}
