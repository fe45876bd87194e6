import type { ChatRow, ShownMessage } from '#shared/chat/view';
import { fromJson } from '#shared/json';
import type { ChatFilter, SearchHit, SearchResult } from '#shared/search';
import type { ChatIndex } from './chat-index';
import { filterSql } from './filter';
import { ROW_COLUMNS } from './list';
import { searchableText } from './passages';
import { marksIn, snippetOf } from './snippet';
import { fold, type Term, termsOf } from './words';

const SHORTLIST = 30;
const TITLE_WEIGHT = 4;

interface Candidate extends ChatRow {
  passage: number;
  score: number;
}

/** SQLite ranks whole passages, which is fast; then the best are read to find the message and reward phrases. */
export function search(index: ChatIndex, query: string, filter: ChatFilter, limit: number): SearchResult {
  const terms = termsOf(query);
  if (terms.length === 0) return { hits: [], total: 0 };
  const withAll = candidates(index, terms, 'AND', filter);
  const found = withAll.length > 0 ? withAll : candidates(index, terms, 'OR', filter);
  const topScore = found[0]?.score ?? 1;
  const phrase = fold(query).trim();

  const hits = found.slice(0, Math.max(limit, SHORTLIST)).map(({ passage, score, ...row }) => {
    const best = bestMessage(index, passage, terms, phrase);
    const text = best.message ? searchableText(best.message) : '';
    const snippet = snippetOf(text, terms);
    const hit: SearchHit = {
      ...row,
      message: best.message?.id ?? null,
      snippet,
      snippetMarks: marksIn(snippet, terms),
      titleMarks: marksIn(row.title, terms),
    };
    return { hit, rank: score / topScore + Math.max(best.closeness, closeness(row.title, terms, phrase)) };
  });
  hits.sort((a, b) => b.rank - a.rank);
  return { hits: hits.slice(0, limit).map(({ hit }) => hit), total: found.length };
}

function candidates(
  index: ChatIndex,
  terms: Term[],
  operator: 'AND' | 'OR',
  filter: ChatFilter,
): Candidate[] {
  const { where, values } = filterSql(filter);
  return index.all(
    `WITH scored AS MATERIALIZED (
       SELECT rowid AS passage, -bm25(words, ${TITLE_WEIGHT}, 1) AS score FROM words WHERE words MATCH ?)
     SELECT ${ROW_COLUMNS}, passage, max(score) AS score
     FROM scored JOIN passages ON passages.key = passage JOIN chats ON chats.key = chat
     WHERE ${where} GROUP BY chat ORDER BY score DESC`,
    terms.map(({ match }) => match).join(` ${operator} `),
    ...values,
  );
}

function bestMessage(
  index: ChatIndex,
  passage: number,
  terms: Term[],
  phrase: string,
): { message?: ShownMessage; closeness: number } {
  const body = index.get<{ json: string }>('SELECT json FROM bodies WHERE passage = ?', passage);
  let best: { message?: ShownMessage; closeness: number } = { closeness: 0 };
  for (const message of fromJson<ShownMessage[]>(body?.json ?? '[]')) {
    const score = closeness(searchableText(message), terms, phrase);
    if (!best.message || score > best.closeness) best = { message, closeness: score };
  }
  return best;
}

/** The share of the terms that a text holds, and one more for holding them as typed. */
function closeness(text: string, terms: Term[], phrase: string): number {
  const folded = fold(text);
  const held = terms.filter(({ pattern }) => folded.search(pattern) >= 0).length;
  return held / terms.length + (held === terms.length && folded.includes(phrase) ? 1 : 0);
}
