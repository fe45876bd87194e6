// Orders the chats that match: by their words, and then together with those that mean the same.

import { maxBy, median, memoize } from 'es-toolkit';
import type { ChatRow } from '#shared/chat-view';
import type { Range, SearchHit, SearchOrder } from '#shared/search';
import { rowAt } from '../store/index/list';
import type { Likeness } from '../store/meaning/likeness';
import type { Matched } from './candidates';
import { firstOf } from './candidates';
import { marksOf } from './matches';
import { bestCosine, closestPassages, dateNearness, scoredMessages, supportedCosine } from './meaning';
import { literalsIn } from './query';
import type { ReadMessage, Reread } from './reread';
import { fullWeightOf, readerFor } from './reread';
import { WEIGHTS } from './scoring';
import { snippetOf } from './snippet';

/** How many of the best are ordered again by their text. It is fixed, so that the limit never changes the order. */
const SHORTLIST = 10;
/** More than any score. */
const EXACT = 1000;

/** With the whole text that its snippet was cut from. */
export type FullHit = SearchHit & { source: { text: string; marks: Range[] } };

interface Ranked {
  slot: number;
  row: ChatRow;
  passage: number;
  score: number;
  reading: Reread;
  shown?(): ReadMessage;
}

/** `added` counts those that only their meaning found. */
export function hitsOf(
  matched: Matched,
  limit: number,
  order: SearchOrder,
  likeness?: Likeness,
): { hits: FullHit[]; added: number } {
  const { scope, query, found } = matched;
  const { keyAt, recency } = scope.catalogue;
  const { score, extra, bestPassage } = found;
  const byTime = (a: number, b: number): number => (recency[b] ?? 0) - (recency[a] ?? 0);
  const byScore = (a: number, b: number): number => (score[b] ?? 0) - (score[a] ?? 0) || byTime(a, b);
  const shortlist = order === 'best' ? SHORTLIST : 0;
  const read = readerFor(scope, query, found.terms);
  const rank = (slot: number, chosen = bestPassage[slot]): Ranked => {
    const { passage: first, ...row } = rowAt(scope.index, keyAt[slot] ?? 0);
    const passage = chosen || first;
    const reading = read(passage, row.title);
    return { slot, row, passage, reading, score: reading.score + (extra[slot] ?? 0) };
  };

  const slots = firstOf(found.slots, Math.max(limit, shortlist), order === 'best' ? byScore : byTime);
  const byWords = slots.slice(0, shortlist).map((slot) => rank(slot));
  const best = likeness ? fused(matched, likeness, byWords, rank) : byWords;
  best.sort((a, b) => b.score - a.score || byTime(a.slot, b.slot));
  const placed = new Set(best.map(({ slot }) => slot));
  const rest = slots.filter((slot) => !placed.has(slot)).slice(0, Math.max(0, limit - best.length));
  return {
    hits: [...best.slice(0, limit), ...rest.map((slot) => rank(slot))].map((each) =>
      hitOf(each, (keyAt[each.slot] ?? 0) < 0),
    ),
    added: likeness ? best.filter(({ slot }) => !found.slots.includes(slot)).length : 0,
  };
}

/** The best by words and the best by meaning, each scored by both. */
function fused(
  matched: Matched,
  likeness: Likeness,
  byWords: Ranked[],
  rank: (slot: number, passage?: number) => Ranked,
): Ranked[] {
  const { scope, query, found, text } = matched;
  const { slotOf } = scope.catalogue;
  const fullWeight = fullWeightOf(found.terms);
  const cosineOf = memoize((passage: number) => bestCosine(scope, likeness, passage));

  const passages = [...closestPassages(matched, likeness), ...byWords.map(({ passage }) => passage)];
  // By slot. A chat's nearest passage comes last, and so stays.
  const nearest = new Map(
    passages.sort((a, b) => cosineOf(a) - cosineOf(b)).map((key) => [slotOf[key] ?? 0, key]),
  );

  const near = dateNearness(matched);
  const worth = (slot: number, words: number, cosine: number): number =>
    words / fullWeight + WEIGHTS.meaning * cosine + WEIGHTS.time * near(slot);
  const promise = ([slot, passage]: [number, number]): number =>
    worth(slot, found.score[slot] ?? 0, cosineOf(passage));
  const newcomers = [...nearest]
    .filter(
      ([slot, passage]) =>
        cosineOf(passage) >= likeness.unrelated && !byWords.some((each) => each.slot === slot),
    )
    .sort((a, b) => promise(b) - promise(a))
    .slice(0, SHORTLIST)
    .map(([slot, passage]) => rank(slot, found.bestPassage[slot] || passage));

  const all = [...byWords, ...newcomers];
  const cosines = all.map(({ slot, passage }) =>
    supportedCosine(scope, likeness, nearest.get(slot) ?? passage),
  );
  // A chat that is still to be embedded is neither helped nor held back.
  const usual = median(cosines.filter((cosine) => cosine > -1)) || 0;
  const literals = literalsIn(text).map((literal) => literal.toLowerCase());
  const isOneWord = query.terms.length === 1 && !query.phrase;
  return all.map((ranked, at) => {
    const { slot, reading } = ranked;
    const cosine = cosines[at] ?? -1;
    const isExact =
      reading.holdsPhrase ||
      (isOneWord && (found.score[slot] ?? 0) > 0) ||
      (literals.length > 0 &&
        reading.all().some((each) => literals.some((literal) => each.text.toLowerCase().includes(literal))));
    const score = worth(slot, ranked.score, cosine > -1 ? cosine : usual) + (isExact ? EXACT : 0);
    if (isExact || cosineOf(nearest.get(slot) ?? ranked.passage) < likeness.unrelated)
      return { ...ranked, score };
    const shown = (): ReadMessage => {
      const passage = nearest.get(slot) ?? ranked.passage;
      const own = passage === ranked.passage ? reading : rank(slot, passage).reading;
      return (
        maxBy(scoredMessages(scope, likeness, passage, own, fullWeight), (each) => each.score) ?? reading
      );
    };
    return { ...ranked, score, shown };
  });
}

function hitOf({ row, reading, shown }: Ranked, isNote: boolean): FullHit {
  const { message, text, matches } = shown?.() ?? reading;
  const marks = marksOf(text, matches);
  const snippet = snippetOf(text, marks);
  return {
    ...row,
    ...(isNote && { note: row.id }),
    ...(shown && { isByMeaning: true }),
    message: isNote ? null : (message?.id ?? null),
    source: { text, marks },
    snippet: snippet.text,
    snippetMarks: snippet.marks,
    titleMarks: marksOf(row.title, reading.titleMatches),
  };
}
