import { useEffect, useRef, useState } from 'react';
import type { SearchResult } from '#shared/search';
import { call } from '../api';
import { useLibraryStatus } from '../app/library-status';

const RECENT = 8;

export type Answered = SearchResult & { query: string };

async function ask(query: string, limit: number): Promise<SearchResult> {
  if (query.trim()) return call('search', { query, filter: {}, limit });
  const { rows } = await call('library.list', { filter: {}, offset: 0, limit: RECENT });
  return {
    total: rows.length,
    hits: rows.map((row) => ({ ...row, message: null, snippet: '', snippetMarks: [], titleMarks: [] })),
  };
}

/** Searches as the user types: at once, but one at a time, skipping queries that were typed past. */
export function useSearch(query: string, limit: number): Answered | undefined {
  const [answered, setAnswered] = useState<Answered>();
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const indexing = useLibraryStatus((status) => status.indexing);

  // biome-ignore lint/correctness/useExhaustiveDependencies: more may be found as indexing goes on.
  useEffect(() => {
    let isCurrent = true;
    const run = async (): Promise<unknown> =>
      isCurrent && setAnswered({ ...(await ask(query, limit)), query });
    queue.current = queue.current.then(run, run);
    return () => {
      isCurrent = false;
    };
  }, [query, limit, indexing]);
  return answered;
}
