import { type FSWatcher, watch } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { stampOf } from '../system/files';
import { UNREAD } from './chat-file';
import { indexIdentity } from './index-keeper';
import type { Library } from './library';
import { assertLibrary, MARKER } from './location';
import { isIndexed, reconcile, scanChats } from './reconcile';

const SETTLE_MS = 120;
/** So many files at once mean a bulk change, whose author indexes them. Following it closely only slows it. */
const BULK = 32;
const BULK_SETTLE_MS = 1000;
const RETRY_MS = 3000;
const LONGEST_RETRY_MS = 60_000;
const PULSE_MS = 1000;

export interface WatchListener {
  /** The chats that may have changed; undefined when any may have. */
  changed(ids?: string[]): void;
  /** How many files are still to be indexed. */
  indexing(remaining: number): void;
  /** Called with undefined once the library can be read again. */
  problem(error: unknown): void;
}

/** Keeps the index up to date with the files, from now until the returned function is called. */
export function followLibrary(library: Library, listener: WatchListener): () => void {
  // One watcher a folder: a recursive one loses sight of a file after its first atomic save.
  let watchers: FSWatcher[] = [];
  let touched: Set<string> | 'everything' = 'everything';
  let timer: NodeJS.Timeout | undefined;
  let isBusy = false;
  let isStopped = false;
  /** Whether some folder could not be watched. */
  let isBlind = false;
  let retry: NodeJS.Timeout | undefined;
  let retryMs = PULSE_MS;

  function note(path?: string, delay = SETTLE_MS): void {
    if (path === undefined) touched = 'everything';
    else if (touched !== 'everything') touched.add(path);
    if (!isBusy && !isStopped) timer ??= setTimeout(catchUp, delay);
  }

  function watchFolders(): void {
    const previous = watchers;
    watchers = [];
    isBlind = false;
    for (const folder of ['', ...scanChats(library.root).folders]) {
      const [error, watcher] = attempt(() =>
        watch(join(library.root, folder), (_event, name) => {
          if (name?.startsWith('.')) return;
          note(folder && name && isIndexed(folder, name) ? `${folder}/${name}` : undefined);
        }),
      );
      if (watcher) watchers.push(watcher.on('error', () => note()));
      isBlind ||= Boolean(error);
    }
    for (const watcher of previous) watcher.close();
  }

  async function catchUp(): Promise<void> {
    timer = undefined;
    if (!hasNews()) return;
    const only = touched === 'everything' ? undefined : [...touched];
    touched = new Set();
    isBusy = true;
    let delay = only && only.length >= BULK ? BULK_SETTLE_MS : SETTLE_MS;
    try {
      assertLibrary(library.root);
      if (!only) watchFolders();
      const chatsThere = (): string[] => only?.flatMap((path) => library.index.chatAt(path) ?? []) ?? [];
      const before = chatsThere();
      await reconcile(library, { only, onProgress: listener.indexing });
      listener.problem(undefined);
      retryFailures();
      // Even when the index was right already: another process may have updated both it and the file.
      const after = chatsThere();
      listener.changed(
        only && after.length === only.length ? [...new Set([...before, ...after])] : undefined,
      );
    } catch (error) {
      if (!isStopped) listener.problem(error);
      note();
      delay = RETRY_MS;
    }
    isBusy = false;
    if (!isStopped) timer = setTimeout(catchUp, delay);
  }

  /** No event says that a failed read would now work. One that keeps failing is tried less and less often. */
  function retryFailures(): void {
    const { index } = library;
    if (!isBlind && !index.unreadableFiles().some(({ path }) => index.stampAt(path) === UNREAD)) {
      retryMs = PULSE_MS;
      return;
    }
    if (isStopped) return;
    retry ??= setTimeout(() => {
      retry = undefined;
      retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
      note();
    }, retryMs);
  }

  const hasNews = (): boolean => touched === 'everything' || touched.size > 0;

  // No watcher hears of a move, a drive that is pulled out or swapped, or an index that is removed.
  const pulseNow = (): string =>
    String(attempt(() => [library.root, stampOf(join(library.root, MARKER)), indexIdentity(library.home)]));
  let lastPulse = pulseNow();
  const pulse = setInterval(() => {
    const before = lastPulse;
    lastPulse = pulseNow();
    if (lastPulse !== before) note();
  }, PULSE_MS);

  note(undefined, 0);
  return () => {
    isStopped = true;
    clearTimeout(timer);
    clearTimeout(retry);
    clearInterval(pulse);
    for (const watcher of watchers) watcher.close();
  };
}
