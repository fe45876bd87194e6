// Finds a term in text as it was written, without dividing all of it into words.
import { escapeRegExp, once, uniqBy } from 'es-toolkit';
import type { Range } from '#shared/search';
import { beginningsOf, stemOf } from '../store/words/english';
import { stemsOf } from '../store/words/languages';
import {
  closedUpIn,
  flagsIn,
  fold,
  HYPHENS,
  isAscii,
  isUnspaced,
  LETTERS,
  LONGEST_COMPOUND,
  MARKS,
  partsOf,
  wordsIn,
} from '../store/words/words';
import type { Term } from './query';

export interface Match {
  start: number;
  end: number;
  /** False when the word only begins with what was typed, or is a form of it in another language. */
  isWhole: boolean;
}

/** Gives the matches in a text, in order. */
export type Matcher = (text: string, atMost?: number) => Match[];

const LONGEST_WORD = 200;
const LONGEST_GAP = 12;

/** For each letter, the accented ones that fold to it. */
const accented = once(() => {
  const letters = new Map<string, string>();
  for (const [from, to] of [
    [0xdf, 0x21b],
    [0x390, 0x45f],
    [0x5d0, 0x6f9],
    [0x904, 0x96f],
    [0x1ea0, 0x1ef9],
  ] as const) {
    for (let code = from; code <= to; code++) {
      const letter = String.fromCharCode(code);
      if (letter === letter.toLowerCase())
        letters.set(fold(letter), (letters.get(fold(letter)) ?? '') + letter);
    }
  }
  return letters;
});

/** Enough of a beginning to skip most of a text. What it finds is then checked in full. */
function opening(beginning: string): string {
  const letters = [...beginning.replace(/(?<=.)(ss|ae|oe).*/, '')].slice(0, 4);
  const anyAccent = (letter: string): string =>
    accented().has(letter) ? `[${letter}${accented().get(letter)}]` : escapeRegExp(letter);
  // In Hebrew and Arabic, articles and prepositions may come first.
  const attached = /^[\u05d0-\u06d3]/.test(beginning) ? '[\\u0591-\\u06d3]{0,10}' : '';
  // All the marks make a pattern that is much slower to compile.
  const between = isAscii(beginning) ? `[\\u0300-\\u036f${HYPHENS}]{0,2}` : `[${MARKS}${HYPHENS}]{0,3}`;
  return attached + letters.map(anyAccent).join(between);
}

function isLetter(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  if (!(code >= 0x80)) return (code >= 48 && code <= 57) || ((code | 32) >= 97 && (code | 32) <= 122);
  return /[\p{L}\p{N}\p{M}]/u.test(text.charAt(at)) && !isUnspaced(text.charAt(at));
}

/** The word that starts here, and the part of an identifier that does, whichever there are. */
function wordsAt(text: string, at: number): string[] {
  const isWithinPart = /^(?:[^\u0386-\u06d3][a-zß-ɏ]|\W\W)$/.test(text.slice(at - 1, at + 1));
  if (isWithinPart && isLetter(text, at - 1)) return [];
  let [start, end] = [at, at];
  while (at - start < LONGEST_WORD && isLetter(text, start - 1)) start--;
  while (end - at < LONGEST_WORD && isLetter(text, end)) end++;
  const word = text.slice(start, end);
  if (end - start <= 1) return wordsIn(text.slice(at, at + 4)).slice(0, 1);
  const found = start === at ? [word] : [];
  if (start === at && /^.[a-z]*$/.test(word)) return found;
  for (const part of partsOf(word)) {
    if (start === at) found.unshift(part);
    start += part.length;
  }
  return found;
}

const IN_COMPOUND = new RegExp(`^[${LETTERS}]+[${HYPHENS}]`);

/** The hyphenated words that start here, each as it reads without its hyphens, and where it ends. */
function compoundsAt(text: string, at: number): { written: string; end: number }[] {
  const rest = text.slice(at, at + LONGEST_COMPOUND + 1);
  if (!IN_COMPOUND.test(rest) || isLetter(text, at - 1)) return [];
  return closedUpIn(rest).flatMap((written) => {
    const [found] = new RegExp(`^${[...written].join(`[${HYPHENS}]?`)}`).exec(rest) ?? [];
    return found ? { written, end: at + found.length } : [];
  });
}

type WordTest = (text: string, at: number) => Omit<Match, 'start'> | undefined;

function wordTest(word: string, isPrefix: boolean, { isQuoted, inflection }: Term): WordTest {
  if (isUnspaced(word))
    return (text, at) => (text.startsWith(word, at) ? { end: at + word.length, isWhole: true } : undefined);
  const stem = stemOf(word);
  const verdicts = new Map<string, 'whole' | 'near' | 'other'>();
  const judge = (written: string): 'whole' | 'near' | 'other' => {
    const folded = fold(written);
    if (folded === word || (!isQuoted && stemOf(folded) === stem)) return 'whole';
    const isInflected =
      inflection && stemsOf(written, inflection.languages).some((each) => inflection.stems.includes(each));
    return isInflected || (isPrefix && folded.startsWith(word)) ? 'near' : 'other';
  };
  const firstOf = (words: { written: string; end: number }[]): ReturnType<WordTest> => {
    for (const { written, end } of words) {
      const verdict = verdicts.get(written) ?? judge(written);
      verdicts.set(written, verdict);
      if (verdict !== 'other') return { end, isWhole: verdict === 'whole' };
    }
  };
  return (text, at) =>
    firstOf(wordsAt(text, at).map((written) => ({ written, end: at + written.length }))) ??
    firstOf(compoundsAt(text, at));
}

function rowMatcher(words: string[], term: Term): Matcher {
  const { isPrefix, isQuoted, inflection } = term;
  const [first = ''] = words;
  // A stemmer may have changed the last letter.
  const stemStarts = inflection?.stems.map((stem) => stem.slice(2).replace(/(?<=...).$/, '')) ?? [];
  const openings = isUnspaced(first)
    ? [first]
    : [...new Set([first, ...(isQuoted ? [] : beginningsOf(stemOf(first))), ...stemStarts])]
        .filter((each, _, all) => !all.some((other) => other !== each && each.startsWith(other)))
        .map(opening);
  const candidates = new RegExp(openings.join('|'), 'gi');
  const tests = words.map((word, at) => wordTest(word, isPrefix && at === words.length - 1, term));

  const matchAt = (text: string, start: number): Match | undefined => {
    let found = tests[0]?.(text, start);
    for (let next = 1; found && next < tests.length; next++) {
      const limit = found.end + LONGEST_GAP * tests.length;
      let at = found.end;
      while (at < limit && !isLetter(text, at) && !startsOtherWord(text, at)) at++;
      found = tests[next]?.(text, at);
    }
    return found && { start, ...found };
  };
  return (text, atMost = Number.POSITIVE_INFINITY) => {
    const matches: Match[] = [];
    candidates.lastIndex = 0;
    for (let hit = candidates.exec(text); hit && matches.length < atMost; hit = candidates.exec(text)) {
      const match = matchAt(text, hit.index);
      if (match) matches.push(match);
      candidates.lastIndex = Math.max(match?.end ?? 0, hit.index + 1);
    }
    return matches;
  };
}

/** An unspaced script or an emoji. */
function startsOtherWord(text: string, at: number): boolean {
  const character = String.fromCodePoint(text.codePointAt(at) ?? 32);
  return !isAscii(character) && wordsIn(character).length > 0;
}

export function matcherFor(term: Term): Matcher {
  if (term.isFlag)
    return (text, atMost) =>
      flagsIn(text)
        .flatMap(({ word, start, end }) => (word === term.words[0] ? { start, end, isWhole: true } : []))
        .slice(0, atMost);
  const asSpelt = rowMatcher(term.words, term);
  if (term.spellings.length === 0) return asSpelt;
  const all = [
    asSpelt,
    ...term.spellings.map((words) => rowMatcher(words, { ...term, inflection: undefined })),
  ];
  return (text, atMost) =>
    uniqBy(
      all.flatMap((find) => find(text, atMost)),
      ({ start }) => start,
    ).sort((a, b) => a.start - b.start);
}

/** Matches as ranges to highlight: in order, with neighbours joined. */
export function marksOf(text: string, matches: Match[]): Range[] {
  const marks: Range[] = [];
  for (const { start, end } of matches.toSorted((a, b) => a.start - b.start)) {
    const last = marks.at(-1);
    if (last && (start <= last[1] || text.slice(last[1], start) === ' ')) last[1] = Math.max(last[1], end);
    else marks.push([start, end]);
  }
  return marks;
}
