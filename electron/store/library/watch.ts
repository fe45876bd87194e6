import { join, relative, sep } from 'node:path';
import { attempt, union } from 'es-toolkit';
import { stampOf } from '../../system/files';
import { Watcher } from '../../system/watcher';
import { indexIdentity } from './index-keeper';
import type { Library } from './library';
import { assertLibrary, MARKER } from './location';
import { isIndexed } from './own-files';
import { reconcile, scanChats } from './reconcile';
import { UNREAD } from './unreadable';

const SETTLE_MS = 120;
/** So many files at once mean a bulk change, whose author indexes them. Following it closely only slows it. */
const BULK = 32;
const BULK_SETTLE_MS = 1000;
const RETRY_MS = 3000;
const LONGEST_RETRY_MS = 60_000;
const PULSE_MS = 1000;

export interface WatchListener {
  /** How many files are still to be indexed. */
  indexing?(remaining: number): void;
  /** Called with undefined once the library can be read again. */
  problem(error: unknown): void;
}

/** Keeps the index up to date with the files, from now until the returned function is called. */
export function followLibrary(library: Library, listener: WatchListener): () => void {
  let retry: NodeJS.Timeout | undefined;
  let retryMs = PULSE_MS;
  let root = '';

  const watcher: Watcher = new Watcher({
    settleMs: SETTLE_MS,
    folders() {
      assertLibrary(library);
      root = library.root;
      return ['', ...scanChats(root).folders].map((folder) => join(root, folder));
    },
    heard(location, name) {
      const folder = relative(root, location).replaceAll(sep, '/');
      // A project's record is not indexed, and is saved as its instructions are typed.
      if (folder === 'memory/projects' && name?.endsWith('.json')) library.announce({ type: 'lists' });
      else if (!name?.startsWith('.'))
        watcher.note(folder && name && isIndexed(folder, name) ? `${folder}/${name}` : undefined);
    },
    async catchUp(only) {
      const chatsThere = (): string[] => only?.flatMap((path) => library.index.chatAt(path) ?? []) ?? [];
      const before = chatsThere();
      await reconcile(library, { only, onProgress: listener.indexing });
      listener.problem(undefined);
      retryFailures();
      // Even when the index was right already: another process may have updated both it and the file.
      const after = chatsThere();
      library.announce(
        after.length === only?.length ? { type: 'chats', ids: union(before, after) } : { type: 'everything' },
      );
      return only && only.length >= BULK ? BULK_SETTLE_MS : SETTLE_MS;
    },
    failed(error) {
      listener.problem(error);
      return RETRY_MS;
    },
  });

  /** No event says that a failed read would now work. One that keeps failing is tried less and less often. */
  function retryFailures(): void {
    const { index } = library;
    if (!index.unreadableFiles().some(({ path }) => index.stampAt(path) === UNREAD)) {
      retryMs = PULSE_MS;
      return;
    }

    retry ??= setTimeout(() => {
      retry = undefined;
      retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
      watcher.note();
    }, retryMs).unref();
  }

  // No watcher hears of a move, a drive that is pulled out or swapped, or an index that is removed.
  const pulseNow = (): string =>
    String(attempt(() => [library.root, stampOf(join(library.root, MARKER)), indexIdentity(library.home)]));
  let lastPulse = pulseNow();
  const pulse = setInterval(() => {
    const before = lastPulse;
    lastPulse = pulseNow();
    if (lastPulse !== before) watcher.note();
  }, PULSE_MS);

  return () => {
    clearTimeout(retry);
    clearInterval(pulse);
    void watcher.stop();
  };
}
