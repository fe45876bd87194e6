import { delay, memoize, uniqBy } from 'es-toolkit';
import { useEffect, useEffectEvent, useState } from 'react';
import { inTurns } from '#shared/base/async';
import { errorMessage } from '#shared/base/errors';
import type { Preview, SearchHit, SearchOrder, SearchResult } from '#shared/search';
import { call, on } from '../../state/api';
import { closeDialog, isQuickAsk } from '../../state/layout';
import { useLibraryStatus } from '../../state/news';
import { openChat } from '../../state/open-chat';
import { openNoteAt } from '../../state/open-memory';
import { notify } from '../../ui/Toasts';
import { useSearchState } from './search-state';

const RECENT = 8;
/** Rows that have been up for longer than this have been read. */
const GLANCE_MS = 700;

/** Searches by words share a thread with those by meaning and with previews, so these wait for a pause in the typing. */
export const PAUSE_MS = 150;

const [inTurn, meaningInTurn] = [inTurns(), inTurns()];
const reportOnce = memoize((problem: string) => notify(problem, { isError: true }));
/** The rows that Search was closed on, if meaning ordered them. No search would give that order again. */
let left: Answered | undefined;

export type Answered = SearchResult & {
  query: string;
  order: SearchOrder;
  /** Meaning has yet to answer. */
  isSeeking?: boolean;
  /** Meaning has answered. */
  isFused?: boolean;
};

/** Until the library changes, when they may be out of date or erased. */
function leave(rows?: Answered): void {
  left = rows?.isFused ? rows : undefined;
  if (!left) return;
  const stop = on('library.changed', () => {
    stop();
    if (left !== rows) return;
    left = undefined;
    useSearchState.setState({ position: 0 });
  });
}

function ask(query: string, order: SearchOrder, limit: number): Promise<SearchResult> {
  // Quick-ask has no page to open a note in.
  if (query.trim())
    return call('search', { query, filter: isQuickAsk ? { notes: 'none' } : {}, limit, order });
  return call('search', { query, filter: { notes: 'none' }, limit: RECENT });
}

/**
 * Searches as the user types: at once, but one at a time, skipping queries that were typed past. Words answer
 * first. What meaning adds follows, and leaves alone the rows that the user has come to.
 */
export function useSearch(
  query: string,
  order: SearchOrder,
  limit: number,
  hasMeaning: boolean,
  selectedAt: () => number,
): Answered | undefined {
  const [answered, setAnswered] = useState(left?.query === query ? left : undefined);
  const onClosed = useEffectEvent(() => leave(answered));
  useEffect(() => () => onClosed(), []);
  const indexing = useLibraryStatus((status) => status.indexing);
  const shown = answered?.query === query && answered.order === order ? answered : undefined;
  const isByMeaning = (hasMeaning || !!shown?.isFused) && order === 'best' && query.trim() !== '';

  const show = useEffectEvent((result: SearchResult, kept: number) => {
    const head = shown?.hits.slice(0, kept) ?? [];
    const hits = uniqBy([...head, ...result.hits], ({ id }) => id).slice(
      0,
      Math.max(result.hits.length, head.length),
    );
    setAnswered({ ...result, hits, query, order, isFused: true });
  });
  const rowsSeen = useEffectEvent((since: number) =>
    selectedAt() > 0 || performance.now() - since > GLANCE_MS ? selectedAt() + 1 : 0,
  );

  // biome-ignore lint/correctness/useExhaustiveDependencies: more may be found as indexing goes on.
  useEffect(() => {
    let isCurrent = true;
    let shownAt = performance.now();
    // Showing more, or coming back, goes on from the rows as they were left.
    const isAgain = shown?.isFused;
    const byWords = (isSeeking: boolean): Promise<unknown> =>
      inTurn(async () => {
        if (!isCurrent) return;
        const result = await ask(query, order, limit);
        // A search that has begun is shown even if it was typed past, or the list would freeze under quick hands.
        setAnswered({ ...result, query, order, isSeeking });
        shownAt = performance.now();
      });
    const first = isAgain ? undefined : byWords(isByMeaning);
    if (isByMeaning)
      void meaningInTurn(async () => {
        await first;
        await delay(shownAt + PAUSE_MS - performance.now());
        if (!isCurrent) return;
        const result = await call('meaning.search', { query, limit }).catch(
          (error) => void reportOnce(errorMessage(error)),
        );
        if (!isCurrent) return;
        if (result) show(result, isAgain ? limit : rowsSeen(shownAt));
        else if (isAgain) await byWords(false);
        else setAnswered((last) => last && { ...last, isSeeking: false });
      });
    return () => {
      isCurrent = false;
    };
  }, [query, order, limit, indexing, isByMeaning]);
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
