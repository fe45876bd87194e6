// Asks the full-text tables which passages hold a term. They answer with keys alone, which is what keeps it fast.

import { intersection, uniq } from 'es-toolkit';
import { recalled } from '../store/index/catalogue';
import { passagesMatching, readPassage, searchableText } from '../store/index/passages';
import { FREQUENCIES, TALLY } from '../store/index/postings';
import type { Scope } from '../store/index/scope';
import { formsOf, stemOf } from '../store/words/english';
import { START_LENGTH } from '../store/words/runs';
import { isUnspaced, pairsOf } from '../store/words/words';
import { matcherFor } from './matches';
import type { Term } from './query';

/** Reading this many passages costs less than merging every word with a short start. */
const FEW = 100;

interface Holders {
  /** Passages with the term itself, in any of its forms. */
  whole: number[];
  /** Passages with a word that it begins, or a form of it in another language. One may be listed twice. */
  begun: number[];
  /** How often a single word occurs in each, at least. */
  frequencies: Frequency[];
}

interface Frequency {
  atLeast: number;
  passages: number[];
}

type Where = Pick<Scope, 'index' | 'catalogue' | 'role'>;

const lastOf = ({ words }: Term): string => words.at(-1) ?? '';
const isShort = (term: Term): boolean => [...lastOf(term)].length <= START_LENGTH;
/** A single character of an unspaced script is indexed as the start of a pair. */
const endsInCharacter = (term: Term): boolean => isUnspaced(lastOf(term)) && [...lastOf(term)].length === 1;
const isOneWord = (term: Term): boolean => term.words.length === 1 && !isUnspaced(lastOf(term));

/** Words in a row, for MATCH. In the text an unspaced run may go on, unless `isClosed`. */
function row(words: string[], isClosed = false): string {
  const indexed = words.flatMap((word, at) => {
    if (!isUnspaced(word)) return word;
    const pairs = pairsOf(word);
    return at === words.length - 1 && pairs.length > 1 && !isClosed ? pairs.slice(0, -1) : pairs;
  });
  return `"${indexed.join(' ')}"`;
}

function keys({ index, catalogue }: Where, table: 'words' | 'tallies', match: string): number[] {
  return recalled(catalogue.recentLookups, table + match, () => {
    const all = passagesMatching(index, table, match);
    return catalogue.hasDropped ? all.filter((key) => catalogue.isLive(key)) : all;
  });
}

const tallied = (where: Where, tally: string): number[] => keys(where, 'tallies', `"${tally}"`);

function inWords(where: Where, alternatives: string[]): number[] {
  const match = alternatives.join(' OR ');
  return keys(where, 'words', where.role ? `${where.role} : (${match})` : match);
}

/** Passages that hold exactly these words in a row. */
export function holdingInRow(where: Where, words: string[]): number[] {
  return inWords(where, [row(words)]);
}

/** Those of a few passages that hold a term, found by reading them. */
function byReading(where: Where, passages: number[], term: Term): number[] {
  const find = matcherFor(term);
  return passages.filter((key) => {
    const { title, messages } = readPassage(where.index, key);
    const texts = messages.filter(({ role }) => role === (where.role ?? role)).map(searchableText);
    return [where.role ? '' : title, ...texts].some((text) => find(text, 1).length > 0);
  });
}

/** Passages that hold a whole query as typed. A sentence's common words are slow to look up, so its rarest go first. */
export function holdingPhrase(where: Where, phrase: Term, rarestFirst: Term[]): number[] {
  const { words } = phrase;
  const rarest = intersection(uniq(rarestFirst.flatMap((term) => term.words)), words).slice(0, 3);
  if (rarest.length === 0 || rarest.length === words.length || words.some(isUnspaced))
    return holdingInRow(where, words);
  const places = rarest.map((word) => words.indexOf(word));
  const between = Math.max(0, Math.max(...places) - Math.min(...places) - 1);
  const likely = inWords(where, [`NEAR(${rarest.map((word) => row([word])).join(' ')}, ${between})`]);
  if (likely.length > FEW / 4) return holdingInRow(where, words);
  return byReading(where, likely, { ...phrase, isQuoted: true, isPrefix: false });
}

function frequenciesOf(where: Where, word: string, star = '', steps = FREQUENCIES): Frequency[] {
  return steps.map(({ tally, atLeast }) => ({
    atLeast,
    passages: keys(where, 'tallies', `"${tally}${stemOf(word)}"${star}`),
  }));
}

const unionOf = (frequencies: Frequency[]): number[] =>
  frequencies.reduce<number[]>((all, { passages }) => all.concat(passages), []);

function holdingWhole(where: Where, term: Term, frequencies: Frequency[]): number[] {
  const inAnyForm = (): number[] =>
    where.role
      ? inWords(
          where,
          formsOf(lastOf(term)).map((form) => row([form])),
        )
      : unionOf(frequencies);
  const asSpelt = term.isQuoted || !isOneWord(term) ? holdingInRow(where, term.words) : inAnyForm();
  const respelt = term.spellings.flatMap(
    (words) => holdersOf(where, { words, spellings: [], isPrefix: false, isQuoted: false }).whole,
  );
  return respelt.length > 0 ? uniq(asSpelt.concat(respelt)) : asSpelt;
}

function holdingBegun(where: Where, term: Term): number[] {
  const byMerging = (): number[] => inWords(where, [`${row(term.words)}*`]);
  if (!isShort(term)) return byMerging();
  let likely = tallied(where, TALLY.start + lastOf(term));
  if (term.words.length === 1 && !where.role) return likely;
  if (term.words.length > 1) {
    const withHead = new Set(inWords(where, [row(term.words.slice(0, -1), true)]));
    likely = likely.filter((key) => withHead.has(key));
  }
  return likely.length > FEW ? byMerging() : byReading(where, likely, term);
}

function holdingInflected(where: Where, term: Term): number[] {
  const stems = term.inflection?.stems ?? [];
  if (stems.length === 0) return [];
  const likely = keys(where, 'tallies', stems.map((stem) => `"${TALLY.stemInLanguage}${stem}"`).join(' OR '));
  if (!where.role) return likely;
  // Stems are not kept by role. Where there is too much to read, words that start with one stand in.
  if (likely.length <= FEW) return byReading(where, likely, term);
  const starts = stems.map((stem) => `${row([stem.slice(2)])}*`);
  return intersection(likely, inWords(where, starts));
}

export function holdersOf(where: Where, term: Term): Holders {
  if (term.isFlag) return { whole: holdingInRow(where, term.words), begun: [], frequencies: [] };
  const holders = holdersAsSpelt(where, term);
  const inflected = holdingInflected(where, term);
  return inflected.length > 0 ? { ...holders, begun: holders.begun.concat(inflected) } : holders;
}

function holdersAsSpelt(where: Where, term: Term): Holders {
  if (endsInCharacter(term)) return { whole: holdingBegun(where, term), begun: [], frequencies: [] };
  const frequencies = isOneWord(term) ? frequenciesOf(where, lastOf(term)) : [];
  const whole = holdingWhole(where, term, frequencies);
  // "core.py" is taken as finished once it is found as it stands.
  const isFinished = whole.length > 0 && isShort(term) && (term.words.length > 1 || where.role !== undefined);
  const isOpen = term.isPrefix && !isFinished && !isUnspaced(lastOf(term));
  if (!isOpen) return { whole, begun: [], frequencies };
  if (!isOneWord(term) || isShort(term) || where.role)
    return { whole, begun: holdingBegun(where, term), frequencies };
  // A word in common use is no fragment such as "runni", so the stems will do, and they are quicker to merge.
  const word = lastOf(term);
  const byStem = whole.length > FEW && stemOf(word) === word ? frequenciesOf(where, word, '*') : undefined;
  const begun = byStem ? unionOf(byStem) : holdingBegun(where, term);
  if (begun.length <= 2 * whole.length) return { whole, begun, frequencies };
  // An unfinished word stands for those that it begins.
  return { whole, begun, frequencies: byStem ?? frequenciesOf(where, word, '*', FREQUENCIES.slice(1)) };
}

export function titled(where: Where, term: Term): number[] {
  if (where.role || term.isFlag) return [];
  const word = lastOf(term);
  const isStart = endsInCharacter(term) || (term.isPrefix && isShort(term) && isOneWord(term));
  if (isStart && term.words.length === 1) return tallied(where, TALLY.titleStart + word);
  if (term.words.some(isUnspaced)) return keys(where, 'words', `title : ${row(term.words)}`);
  // In any order, which is much quicker to find. The second stage reads the title itself.
  const stems = term.words.map((each) => `"${TALLY.title}${stemOf(each)}"`);
  return keys(where, 'tallies', stems.join(' AND ') + (term.isPrefix ? '*' : ''));
}
