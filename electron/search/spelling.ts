// Corrects a word from the index's own vocabulary, so there is no second list of words to keep or to erase.

import { maxBy, memoize } from 'es-toolkit';
import { piecesOf } from '#shared/search-operators';
import { firstWordFrom } from '../store/index/passages';
import type { Scope } from '../store/index/scope';
import { fold } from '../store/words/words';
import type { WeighedTerm } from './candidates';
import { holdingInRow } from './lookup';

/** Shorter words are one slip away from too many others, and codes are meant as typed. */
const ALPHABETS = [
  { word: /^[a-z]{4,24}$/, letters: 'abcdefghijklmnopqrstuvwxyz' },
  { word: /^[а-я]{4,24}$/, letters: 'абвгдежзийклмнопрстуфхцчшщъыьэюя' },
];
const MOST_CORRECTIONS = 3;

/** Words one slip away: two letters swapped, or one added, left out or wrong. */
function neighboursOf(word: string, letters: string): string[] {
  const cuts = Array.from(
    { length: word.length + 1 },
    (_, at) => [word.slice(0, at), word.slice(at)] as const,
  );
  return [
    ...cuts.map(([head, tail]) => head + tail.charAt(1) + tail.charAt(0) + tail.slice(2)),
    ...cuts.map(([head, tail]) => head + tail.slice(1)),
    ...cuts.flatMap(([head, tail]) =>
      [...letters].flatMap((each) => [head + each + tail, head + each + tail.slice(1)]),
    ),
  ];
}

/** Those of some terms that the index has. One lookup rules out all that sort before the term that it finds. */
function known({ index }: Scope, terms: string[]): string[] {
  let next: string | undefined = '';
  return [...new Set(terms)].sort().filter((term) => {
    if (next !== undefined && next < term) next = firstWordFrom(index, term);
    return next === term;
  });
}

/** The most used word that is one slip away. Only chats in scope count, so that it gives no others away. */
function correct(scope: Scope, word: string): string | undefined {
  const alphabet = ALPHABETS.find((each) => each.word.test(word));
  if (!alphabet) return undefined;
  const options = known(scope, neighboursOf(word, alphabet.letters)).map((spelling) => {
    const passages = holdingInRow(scope, [spelling]);
    return {
      spelling,
      uses: passages.filter((key) => scope.allowed[scope.catalogue.slotOf[key] ?? 0]).length,
    };
  });
  return maxBy(
    options.filter(({ uses }) => uses > 0),
    ({ uses }) => uses,
  )?.spelling;
}

/** The query with the words that nothing holds respelt, if any can be. */
export function corrected(
  scope: Scope,
  query: string,
  terms: WeighedTerm[],
  isLoose: boolean,
): string | undefined {
  const missing = terms.filter(
    ({ term, isFound }) => !isFound && !term.isQuoted && !term.isOptional && term.words.length === 1,
  );
  // A question can do without a word, and its short ones are more often just absent: "father" is not "gather".
  const words = missing
    .flatMap(({ term }) => term.words)
    .filter((word) => !isLoose || word.length > 6)
    .slice(0, MOST_CORRECTIONS);
  const respell = memoize((word: string) => (words.includes(word) ? correct(scope, word) : undefined));
  let result = query;
  for (const { start, end, operator, quotes, isExcluded } of piecesOf(query).reverse()) {
    if (words.length === 0 || operator || quotes || isExcluded) continue;
    const piece = query.slice(start, end).replace(/[\wÀ-ӿ]+/g, (word) => respell(fold(word)) ?? word);
    result = result.slice(0, start) + piece + result.slice(end);
  }
  return result === query ? undefined : result;
}
