import { useEffect, useRef, useState } from 'react';
import type { Preview, SearchHit, SearchOrder, SearchResult } from '#shared/search';
import { call } from '../../state/api';
import { closeDialog } from '../../state/layout';
import { useLibraryStatus } from '../../state/news';
import { openChat } from '../../state/open-chat';
import { openNoteAt } from '../../state/open-memory';

const RECENT = 8;

export type Answered = SearchResult & { query: string; order: SearchOrder };

function ask(query: string, order: SearchOrder, limit: number): Promise<SearchResult> {
  if (query.trim()) return call('search', { query, filter: {}, limit, order });
  return call('search', { query, filter: { notes: 'none' }, limit: RECENT });
}

/** Searches as the user types: at once, but one at a time, skipping queries that were typed past. */
export function useSearch(query: string, order: SearchOrder, limit: number): Answered | undefined {
  const [answered, setAnswered] = useState<Answered>();
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const indexing = useLibraryStatus((status) => status.indexing);

  // biome-ignore lint/correctness/useExhaustiveDependencies: more may be found as indexing goes on.
  useEffect(() => {
    let isCurrent = true;
    const run = async (): Promise<unknown> =>
      isCurrent && setAnswered({ ...(await ask(query, order, limit)), query, order });
    queue.current = queue.current.then(run, run);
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
