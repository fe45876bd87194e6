import { inTurns } from '#shared/base/async';
import type { Preview, SearchHit, SearchOrder, SearchResult } from '#shared/search';
import { call } from '../../state/api';
import { closeDialog } from '../../state/layout';
import { useLibraryStatus } from '../../state/news';
import { openChat } from '../../state/open-chat';
import { openNoteAt } from '../../state/open-memory';
import { useLatest } from '../../state/use-answer';

const RECENT = 8;
const inTurn = inTurns();

export type Answered = SearchResult & { query: string; order: SearchOrder };

function ask(query: string, order: SearchOrder, limit: number): Promise<SearchResult> {
  if (query.trim()) return call('search', { query, filter: {}, limit, order });
  return call('search', { query, filter: { notes: 'none' }, limit: RECENT });
}

/** Searches as the user types: at once, but one at a time, skipping queries that were typed past. */
export function useSearch(query: string, order: SearchOrder, limit: number): Answered | undefined {
  // More may be found as indexing goes on.
  const indexing = useLibraryStatus((status) => status.indexing);

  const answer = async (): Promise<Answered> => ({ ...(await ask(query, order, limit)), query, order });
  return useLatest(
    (outdated) => inTurn(async () => (outdated.aborted ? undefined : answer())),
    [query, order, limit, indexing],
  );
}

/** Opens a chat or a note at the hit's message, or at the one stepped to in its preview. */
export function openHit(hit: SearchHit, isRecent: boolean, steppedTo?: Preview): void {
  closeDialog();
  const stepped = steppedTo?.messages.find(({ isCurrent }) => isCurrent);
  const { id, text, marks } = stepped ?? { id: hit.message, text: hit.snippet, marks: hit.snippetMarks };
  const words = marks.map((mark) => text.slice(...mark));
  if (hit.note) openNoteAt(hit.note, text, marks);
  else void openChat({ chat: hit.id }, id && !isRecent ? { message: id, words } : undefined);
}
