// Asks the full-text tables which passages hold a term. They answer with keys alone, which is what keeps it fast.
import { formsOf, stemOf } from './english';
import { matcherFor } from './matches';
import { readPassage, searchableText } from './passages';
import { FREQUENCIES, START_LENGTH, TALLY } from './postings';
import type { Term } from './query';
import type { Scope } from './scope';
import { isUnspaced, pairsOf } from './words';

/** Reading this many passages costs less than merging every word with a short start. */
const FEW = 100;

export interface Holders {
  /** Passages with the term itself, in any of its forms. */
  whole: number[];
  /** Passages with a word that it begins. */
  begun: number[];
}

type Where = Pick<Scope, 'index' | 'role'>;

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

function keys({ index }: Where, table: string, match: string): number[] {
  return index.columns(['rowid'], `${table} WHERE ${table} MATCH ?`, match)[0] ?? [];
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

function holdingWhole(where: Where, term: Term): number[] {
  if (term.isQuoted || !isOneWord(term)) return holdingInRow(where, term.words);
  const word = lastOf(term);
  const inAnyForm = where.role
    ? inWords(
        where,
        formsOf(word).map((form) => row([form])),
      )
    : tallied(where, TALLY.stem + stemOf(word));
  return term.parts.length > 0 ? [...new Set([...inAnyForm, ...holdingInRow(where, term.parts)])] : inAnyForm;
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
  if (likely.length > FEW) return byMerging();
  const find = matcherFor(term);
  return likely.filter((key) => {
    const { title, messages } = readPassage(where.index, key);
    const texts = messages.filter(({ role }) => role === (where.role ?? role)).map(searchableText);
    return [where.role ? '' : title, ...texts].some((text) => find(text, 1).length > 0);
  });
}

export function holdersOf(where: Where, term: Term): Holders {
  if (endsInCharacter(term)) return { whole: holdingBegun(where, term), begun: [] };
  const whole = holdingWhole(where, term);
  // "core.py" is taken as finished once it is found as it stands.
  const isFinished = whole.length > 0 && isShort(term) && (term.words.length > 1 || where.role !== undefined);
  const isOpen = term.isPrefix && !isFinished && !isUnspaced(lastOf(term));
  return { whole, begun: isOpen ? holdingBegun(where, term) : [] };
}

/** The passages in which a word recurs, with how often at least. An unfinished one stands for those it begins. */
export function recurring(
  where: Where,
  term: Term,
  isUnfinished: boolean,
): { atLeast: number; passages: number[] }[] {
  if (!isOneWord(term)) return [];
  const star = isUnfinished && !isShort(term) ? '*' : '';
  return FREQUENCIES.map(({ tally, atLeast }) => ({
    atLeast,
    passages: keys(where, 'tallies', `"${tally}${stemOf(lastOf(term))}"${star}`),
  }));
}

export function titled(where: Where, term: Term): number[] {
  if (where.role) return [];
  const word = lastOf(term);
  const isStart = endsInCharacter(term) || (term.isPrefix && isShort(term) && isOneWord(term));
  if (isStart && term.words.length === 1) return tallied(where, TALLY.titleStart + word);
  if (!isOneWord(term)) return keys(where, 'words', `title : ${row(term.words)}`);
  return keys(where, 'tallies', `"${TALLY.title}${stemOf(word)}"${term.isPrefix ? '*' : ''}`);
}
