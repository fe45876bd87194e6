// Asks the full-text tables which passages hold a term. They answer with keys alone, which is what keeps it fast.
import { stemsBehind } from './english';
import { matcherFor } from './matches';
import { readPassage, searchableText } from './passages';
import { FREQUENCIES, START_LENGTH, TALLY } from './postings';
import { indexTermsOf, type Term } from './query';
import type { Scope } from './scope';
import { isUnspaced } from './words';

export interface Holders {
  /** Passages with the term itself, in any of its forms. */
  whole: number[];
  /** Passages with a word that it begins. */
  begun: number[];
}

const quoted = (terms: string[]): string => `"${terms.join(' ')}"`;
const lastOf = ({ words }: Term): string => words.at(-1) ?? '';
/** A single character of an unspaced script is indexed as the start of a pair. */
const endsInCharacter = (term: Term): boolean => isUnspaced(lastOf(term)) && [...lastOf(term)].length === 1;
const isShort = (term: Term): boolean => [...lastOf(term)].length <= START_LENGTH;

function keys({ index }: Scope, table: string, match: string): number[] {
  return index.columns(['rowid'], `${table} WHERE ${table} MATCH ?`, match)[0] ?? [];
}

function inWords(scope: Scope, alternatives: string[]): number[] {
  const match = alternatives.join(' OR ');
  return keys(scope, 'words', scope.role ? `${scope.role} : (${match})` : match);
}

/** What an unfinished last word may be in the index, each after `before`. */
function completions(term: Term, before: string): string[] {
  return [`"${before}${lastOf(term)}"*`, ...stemsBehind(lastOf(term)).map((stem) => `"${before}${stem}"`)];
}

function begunBy(scope: Scope, term: Term): number[] {
  const earlier = indexTermsOf([...term.words.slice(0, -1), 'x']).slice(0, -1);
  const before = earlier.map((each) => `${each} `).join('');
  if (!isShort(term) || scope.role) return inWords(scope, completions(term, before));
  const starting = keys(scope, 'tallies', quoted([TALLY.start + lastOf(term)]));
  if (earlier.length === 0) return starting;
  // Merging every word with so short a start costs more than reading a few passages.
  const hasStart = new Set(starting);
  const likely = inWords(scope, [quoted(earlier)]).filter((key) => hasStart.has(key));
  return likely.length < 1000 ? confirmed(scope, term, likely) : inWords(scope, completions(term, before));
}

function confirmed({ index, role }: Scope, term: Term, passages: number[]): number[] {
  const find = matcherFor(term);
  return passages.filter((key) => {
    const { title, messages } = readPassage(index, key);
    if (!role && find(title, 1).length > 0) return true;
    return messages.some(
      (each) => (role ?? each.role) === each.role && find(searchableText(each), 1).length > 0,
    );
  });
}

/** Passages that hold some words in a row, in any of their forms. */
export function holdingInRow(scope: Scope, { words, parts }: Pick<Term, 'words' | 'parts'>): number[] {
  const forms = parts.length > 0 ? [words, parts] : [words];
  return inWords(
    scope,
    forms.map((each) => quoted(indexTermsOf(each))),
  );
}

export function holdersOf(scope: Scope, term: Term): Holders {
  if (endsInCharacter(term)) return { whole: begunBy(scope, term), begun: [] };
  const inRow = holdingInRow(scope, term);
  const isFinished = !term.isPrefix || isUnspaced(lastOf(term));
  // The index holds stems, so only the text can tell "timing" from "time".
  const hasOtherForms = term.isQuoted && isFinished && term.words.some((word) => /^[a-z]{2,}$/.test(word));
  const whole = hasOtherForms ? confirmed(scope, term, inRow) : inRow;
  const isEnough = isFinished || (whole.length > 0 && isShort(term) && (term.words.length > 1 || scope.role));
  return { whole, begun: isEnough ? [] : begunBy(scope, term) };
}

/** The passages in which a single word recurs, with how often at least, and those with it in the title. */
export function emphasisOf(
  scope: Scope,
  term: Term,
): { recurring: { atLeast: number; passages: number[] }[]; titled: number[] } {
  const [only = '', ...others] = indexTermsOf(term.words);
  if (others.length > 0)
    return {
      recurring: [],
      titled: scope.role ? [] : keys(scope, 'words', `title : ${quoted([only, ...others])}`),
    };
  const isOpen = term.isPrefix || endsInCharacter(term);
  const tallied = (letter: string): number[] => {
    const begun = isOpen && !isShort(term) ? completions(term, letter) : [quoted([letter + only])];
    return keys(scope, 'tallies', begun.join(' OR '));
  };
  const titled = (): number[] =>
    isOpen && isShort(term)
      ? keys(scope, 'tallies', quoted([TALLY.titleStart + lastOf(term)]))
      : tallied(TALLY.title);
  return {
    recurring: FREQUENCIES.map(({ tally, atLeast }) => ({ atLeast, passages: tallied(tally) })),
    titled: scope.role ? [] : titled(),
  };
}
