import { useEffect, useState } from 'react';
import { inTurns } from '#shared/base/async';
import type { Preview, SearchHit, SearchOrder, SearchResult } from '#shared/search';
import { call } from '../../state/api';
import { closeDialog } from '../../state/layout';
import { useLibraryStatus } from '../../state/news';
import { openChat } from '../../state/open-chat';
import { openNoteAt } from '../../state/open-memory';

const RECENT = 8;
const inTurn = inTurns();

export type Answered = SearchResult & { query: string; order: SearchOrder };

function ask(query: string, order: SearchOrder, limit: number): Promise<SearchResult> {
  if (query.trim()) return call('search', { query, filter: {}, limit, order });
  return call('search', { query, filter: { notes: 'none' }, limit: RECENT });
}

/** Searches as the user types: at once, but one at a time, skipping queries that were typed past. */
export function useSearch(query: string, order: SearchOrder, limit: number): Answered | undefined {
  const [answered, setAnswered] = useState<Answered>();
  const indexing = useLibraryStatus((status) => status.indexing);

  // biome-ignore lint/correctness/useExhaustiveDependencies: more may be found as indexing goes on.
  useEffect(() => {
    let isCurrent = true;
    // A search that has begun is shown even if it was typed past, or the list would freeze under quick hands.
    void inTurn(async () => isCurrent && setAnswered({ ...(await ask(query, order, limit)), query, order }));
    return () => {
      isCurrent = false;
    };
  }, [query, order, limit, indexing]);
  return answered;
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
