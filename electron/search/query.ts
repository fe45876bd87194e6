import { uniqBy } from 'es-toolkit';
import { type Operators, piecesOf } from '#shared/search-operators';
import { ASKING_WORDS, QUESTION_WORDS, STOP_WORDS, stemOf } from './english';
import { type Period, takePeriods } from './periods';
import { type Related, relatedTo } from './related';
import { fold, isUnspaced, partsOf, wordsIn } from './words';

/** Each word costs a lookup, so a pasted page is refused. */
const MOST_WORDS = 200;
const MOST_CHARACTERS = 4000;
const TOO_LONG = `That is too long to search for. Use at most ${MOST_WORDS} words and ${MOST_CHARACTERS} characters.`;

/** A word, or words that must be next to each other, such as a quotation, a path or `load_profile`. */
export interface Term {
  /** Folded. */
  words: string[];
  /** The parts of an identifier such as `loadProfile`, which match too. */
  parts: string[];
  /** The last word may be unfinished. */
  isPrefix: boolean;
  /** In quotation marks: required, and only in the form typed. */
  isQuoted: boolean;
  isDate?: boolean;
  related?: Related;
}

export interface Query {
  terms: Term[];
  excluded: Term[];
  /** All of it as typed, when that is more than one term. */
  phrase?: Term;
  operators: Operators;
  periods: Period[];
  /** A chat need not hold every term. */
  isLoose: boolean;
  problem?: string;
}

function termOf(written: string[], kind: Partial<Term> = {}): Term {
  const parts = written.length === 1 && !kind.isQuoted ? partsOf(written[0] ?? '').map(fold) : [];
  return { words: written.map(fold), parts, isPrefix: false, isQuoted: false, ...kind };
}

const wordsOf = (text: string): string[] => wordsIn(text.replace(/['’]s\b/gi, '')).filter(fold);
const isStopWord = ({ words, isQuoted }: Term): boolean =>
  !isQuoted && words.every((word) => STOP_WORDS.has(word));

/** Sentences of unspaced scripts, divided by dictionary. */
function segmentsOf(word: string): string[] {
  if (!isUnspaced(word)) return [word];
  const segments = [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(word)];
  const all = segments.map(({ segment }) => segment);
  // Beside longer words, single characters are mostly particles.
  return all.some(({ length }) => length > 1) ? all.filter(({ length }) => length > 1) : all;
}

/** Reads what was typed. Keywords must all be there; a question, or any query with `loosely`, need not be. */
export function parseQuery(text: string, loosely = false, now = new Date()): Query {
  const operators: Operators = {};
  const excluded: Term[] = [];
  const quotations: Term[] = [];
  const typed: string[] = [];
  let plain = '';
  let isUnfinished = false;
  for (const { operator, text: piece, isExcluded, quotes, end } of piecesOf(text)) {
    const words = operator ? [] : quotes ? wordsIn(piece).filter(fold) : wordsOf(piece);
    if (operator) operators[operator] = piece || operators[operator];
    else if (isExcluded && words.length > 0) excluded.push(termOf(words));
    else {
      isUnfinished = end === text.length && piece.endsWith(words.at(-1) ?? '\n') && quotes !== 'closed';
      for (const word of words) typed.push(word);
      if (!quotes || loosely) plain += ` ${piece}`;
      else if (words.length > 0) quotations.push(termOf(words, { isQuoted: true, isPrefix: isUnfinished }));
      isUnfinished &&= !quotes || loosely;
    }
  }
  const query = { excluded, operators };
  if (text.length > MOST_CHARACTERS || typed.length + excluded.length > MOST_WORDS)
    return { ...query, terms: [], periods: [], isLoose: false, problem: TOO_LONG };

  const { periods, names, rest } = takePeriods(plain, now);
  const isQuestion = typed.length > 2 && (/[?？]$/.test(plain) || QUESTION_WORDS.has(fold(typed[0] ?? '')));
  const chunks = rest
    .split(' ')
    .map(wordsOf)
    .filter(({ length }) => length > 0);
  const isLoose = loosely || isQuestion || periods.length > 0;
  const all = isLoose
    ? chunks
        .flat()
        .flatMap(segmentsOf)
        .map((word) => termOf([word], { related: relatedTo(fold(word)) }))
    : chunks.map((words) => termOf(words));
  const last = all.at(-1);
  if (last && isUnfinished && !rest.endsWith(' ')) last.isPrefix = true;

  const isAsking = ({ words }: Term): boolean => isQuestion && ASKING_WORDS.has(stemOf(words[0] ?? ''));
  const telling = all.filter((term) => !isStopWord(term) && !isAsking(term));
  const kept = telling.length + quotations.length + periods.length > 0 ? telling : all;
  // A date may be when something was said, or part of what was said.
  const dates = names.map((name) => termOf(wordsOf(name), { isDate: true }));
  const terms = uniqBy([...quotations, ...kept, ...dates], ({ words }) => words.join(' '));
  const isPhrase = all.length + quotations.length > 1 || periods.length > 0;
  const phrase = isPhrase ? termOf(typed, { isPrefix: isUnfinished }) : undefined;
  return { ...query, terms, phrase, periods, isLoose };
}
