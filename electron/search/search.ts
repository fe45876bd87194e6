import type { SearchFilter, SearchHit, SearchOrder, SearchResult } from '#shared/search';
import { catalogueOf } from '../store/index/catalogue';
import type { ChatIndex } from '../store/index/chat-index';
import { problemWith, scopeOf } from '../store/index/scope';
import type { Likeness } from '../store/meaning/likeness';
import { isUnspaced, wordsIn } from '../store/words/words';
import type { Matched } from './candidates';
import { candidatesFor } from './candidates';
import { type Interpretation, parseQuery, type Query } from './query';
import type { FullHit } from './ranking';
import { hitsOf } from './ranking';
import { corrected } from './spelling';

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
  likeness?: Likeness,
): Omit<SearchResult, 'hits'> & { hits: FullHit[] } {
  return index.snapshot(() => {
    const matched = orAsAction(index, match(index, text, filter), filter);
    if (!('found' in matched)) return { ...NOTHING, ...matched };
    const { correction, isPartial } = matched;
    const { hits, added } = hitsOf(matched, limit, order, order === 'best' ? likeness : undefined);
    const total = matched.found.slots.length + added;
    if (total === 0) return NOTHING;

    return { hits, total, ...(correction && { correction }), ...(isPartial && { isPartial }) };
  });
}

/** A path or a command that nobody said may be one that an agent acted on. Another agent has to ask for those. */
function orAsAction(index: ChatIndex, said: ReturnType<typeof match>, filter: SearchFilter): typeof said {
  if (!('found' in said) || filter.hidden) return said;
  const { found, correction, isPartial, query } = said;
  const value = said.text.trim().replace(/^"(.*)"$/, '$1');
  const isFound = found.slots.length > 0 && !correction && !isPartial;
  if (isFound || !/^[^"]+$/.test(value) || Object.values(query.operators).some(Boolean)) return said;
  for (const operator of ['file', 'ran']) {
    const wording = `${operator}:${/\s/.test(value) ? `"${value}"` : value}`;
    const done = match(index, wording, filter);
    if ('found' in done && done.found.slots.length > 0) return { ...done, correction: wording };
  }
  return said;
}

/** Reads a query in one way after another, until something matches its words. */
export function match(
  index: ChatIndex,
  text: string,
  filter: SearchFilter,
  first: Interpretation = {},
): Matched | { problem?: string } {
  let how: Interpretation = { ...first, languages: catalogueOf(index).languages };
  let query = parseQuery(text, how);
  const problem = query.problem ?? problemWith(query.operators);
  if (problem) return { problem };
  const isNarrowed =
    query.excluded.length + query.periods.length > 0 || Object.values(query.operators).some(Boolean);
  if (query.terms.length === 0 && !isNarrowed && text.trim()) return {};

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
  return { scope, query, found, text, correction, isPartial };
}

/** Part of a path, a code or a quotation is no answer to it, but part of a list of words or a question may be. */
function canLoosen({ terms, isLoose }: Query): boolean {
  if (terms.some(({ isQuoted }) => isQuoted)) return isLoose;
  return (
    !isLoose &&
    (terms.filter(({ isFlag }) => !isFlag).length > 1 || terms.some(({ words }) => words.some(isUnspaced)))
  );
}

/** The chats most like one, without a query. */
export function related(
  index: ChatIndex,
  id: string,
  title: string,
  limit: number,
  likeness?: Likeness,
): SearchHit[] {
  const filter: SearchFilter = { notes: 'none', hidden: { chats: [id], passages: [] } };
  return index.snapshot(() => {
    // A title's quotation marks, minus signs and colons are not operators.
    const matched = match(index, likeness ? '' : wordsIn(title).slice(0, 20).join(' '), filter, {
      isLoose: true,
    });
    if (!('found' in matched) || (!likeness && matched.query.terms.length === 0)) return [];
    if (likeness) matched.found.slots = [];
    return hitsOf(matched, limit, 'best', likeness).hits.map(({ source, ...hit }) => hit);
  });
}
