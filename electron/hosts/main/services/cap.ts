import { throttle } from 'es-toolkit';
import { oneAtATime } from '#shared/base/async';
import { errorMessage } from '#shared/base/errors';
import { broadcast, broadcasts } from '../desktop/ipc';
import type { Services } from './services';

const CHECK_EVERY_MS = 1000;

/** While a cap is set, moves the oldest unpinned chats beyond it to the Trash. */
export function keepToCap({ settings, library, news }: Services): void {
  async function enforce(): Promise<void> {
    const cap = settings.current.maxChats;
    // Until the index is complete, it cannot tell which chats are the oldest.
    if (!cap || library.status.indexing > 0 || library.status.problem) return;
    const over = await library.reader.overCap(cap, news.spared);
    if (over.length === 0) return;
    const moved = await library.writer.deleteChats(over, { capped: true });
    if (moved.length === 0) return;
    news.change({ capped: news.news.capped + moved.length });
  }

  const enforceInTurn = oneAtATime(() =>
    enforce().catch((error) => broadcast('notice', errorMessage(error))),
  );
  const check = throttle(enforceInTurn, CHECK_EVERY_MS, { edges: ['trailing'] });
  broadcasts.on('library.changed', () => settings.current.maxChats && check());

  let { maxChats: previous } = settings.current;
  settings.follow(({ maxChats }) => {
    if (maxChats === previous) return;
    previous = maxChats;
    news.change({ spared: [] });
    check();
  });
}
