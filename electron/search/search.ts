import type { Range, SearchFilter, SearchHit, SearchOrder, SearchResult } from '#shared/search';
import { catalogueOf } from '../store/index/catalogue';
import type { ChatIndex } from '../store/index/chat-index';
import { rowAt } from '../store/index/list';
import { problemWith, type Scope, scopeOf } from '../store/index/scope';
import { isUnspaced } from '../store/words/words';
import { type Candidates, candidatesFor, firstOf } from './candidates';
import { marksOf } from './matches';
import { type Interpretation, parseQuery, type Query } from './query';
import { readerFor } from './reread';
import { snippetOf } from './snippet';
import { corrected } from './spelling';

/** How many of the best are ordered again by their text. It is fixed, so that the limit never changes the order. */
const SHORTLIST = 10;

/** With the whole text that its snippet was cut from. */
export type FullHit = SearchHit & { source: { text: string; marks: Range[] } };

const NOTHING = { hits: [], total: 0 };

/** The one search, for the window, the command line and MCP. No query is an error, and a blank one lists the newest. */
export function search(...request: Parameters<typeof searchInFull>): SearchResult {
  const result = searchInFull(...request);
  return { ...result, hits: result.hits.map(({ source, ...hit }) => hit) };
}

/** The same, for a caller that has to look around a snippet, as redaction does. */
export function searchInFull(
  index: ChatIndex,
  text: string,
  filter: SearchFilter,
  limit: number,
  order: SearchOrder = 'best',
): Omit<SearchResult, 'hits'> & { hits: FullHit[] } {
  return index.snapshot(() => {
    let how: Interpretation = { languages: catalogueOf(index).languages };
    let query = parseQuery(text, how);
    const problem = query.problem ?? problemWith(query.operators);
    if (problem) return { ...NOTHING, problem };
    const isNarrowed =
      query.excluded.length + query.periods.length > 0 || Object.values(query.operators).some(Boolean);
    if (query.terms.length === 0 && !isNarrowed && text.trim()) return NOTHING;

    const scope = scopeOf(index, filter, query.operators);
    let found = candidatesFor(scope, query);
    const readAgain = (wording: string, change: Interpretation = {}): void => {
      how = { ...how, ...change };
      query = parseQuery(wording, how);
      found = candidatesFor(scope, query);
    };
    if (found.slots.length === 0 && query.periods.length === 0) readAgain(text, { hasAnyDates: true });
    const correction = corrected(scope, text, found.terms, query.isLoose);
    if (correction) readAgain(correction);
    const isPartial = found.slots.length === 0 && canLoosen(query);
    if (isPartial) readAgain(correction ?? text, { isLoose: true });
    if (!found.holdsFlag && query.terms.some(({ isFlag }) => isFlag))
      readAgain(correction ?? text, { hasNoFlags: true });
    const total = found.slots.length;
    if (total === 0) return NOTHING;
    const hits = hitsOf(scope, query, found, limit, order);
    return { hits, total, ...(correction && { correction }), ...(isPartial && { isPartial }) };
  });
}

/** Part of a path, a code or a quotation is no answer to it, but part of a list of words or a question may be. */
function canLoosen({ terms, isLoose }: Query): boolean {
  if (terms.some(({ isQuoted }) => isQuoted)) return isLoose;
  return (
    !isLoose &&
    (terms.filter(({ isFlag }) => !isFlag).length > 1 || terms.some(({ words }) => words.some(isUnspaced)))
  );
}

function hitsOf(scope: Scope, query: Query, found: Candidates, limit: number, order: SearchOrder): FullHit[] {
  const { keyAt, recency } = scope.catalogue;
  const { score, extra, bestPassage } = found;
  const byTime = (a: number, b: number): number => (recency[b] ?? 0) - (recency[a] ?? 0);
  const byScore = (a: number, b: number): number => (score[b] ?? 0) - (score[a] ?? 0) || byTime(a, b);
  const shortlist = order === 'best' ? SHORTLIST : 0;
  const read = readerFor(scope, query, found.terms);

  const readings = firstOf(found.slots, Math.max(limit, shortlist), order === 'best' ? byScore : byTime).map(
    (slot) => {
      const { passage, ...row } = rowAt(scope.index, keyAt[slot] ?? 0);
      const reading = read(bestPassage[slot] || passage, row.title);
      return { slot, row, ...reading, score: reading.score + (extra[slot] ?? 0) };
    },
  );
  const best = readings.slice(0, shortlist).sort((a, b) => b.score - a.score || byTime(a.slot, b.slot));
  return [...best, ...readings.slice(shortlist)]
    .slice(0, limit)
    .map(({ slot, row, message, text, matches, titleMatches }) => {
      const marks = marksOf(text, matches);
      const snippet = snippetOf(text, marks);
      const isNote = (keyAt[slot] ?? 0) < 0;
      return {
        ...row,
        ...(isNote && { note: row.id }),
        message: isNote ? null : (message?.id ?? null),
        source: { text, marks },
        snippet: snippet.text,
        snippetMarks: snippet.marks,
        titleMarks: marksOf(row.title, titleMatches),
      };
    });
}
