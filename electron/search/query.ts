import { uniqBy } from 'es-toolkit';
import { type Operators, piecesOf } from '#shared/search-operators';
import { CONVERSING, QUESTION_WORDS, STOP_WORDS, stemOf } from '../store/words/english';
import { stemsOf } from '../store/words/languages';
import { closedUpIn, flagsIn, fold, isUnspaced, partsOf, wordsIn } from '../store/words/words';
import { LATIN_DATE_LANGUAGES, withLocalDates } from './local-dates';
import { type Period, takePeriods } from './periods';

/** Each word costs a lookup, so a pasted page is refused. */
const MOST_WORDS = 200;
const MOST_CHARACTERS = 4000;
const TOO_LONG = `That is too long to search for. Use at most ${MOST_WORDS} words and ${MOST_CHARACTERS} characters.`;

/** A word, or words that must be next to each other, such as a quotation, a path or `load_profile`. */
export interface Term {
  /** Folded. */
  words: string[];
  /** Other words in a row that match too: the parts of `loadProfile`, "wifi" for "Wi-Fi", "18400" for "18,400". */
  spellings: string[][];
  /** The last word may be unfinished. */
  isPrefix: boolean;
  /** In quotation marks: required, and only in the form typed. */
  isQuoted: boolean;
  /** A date's name or a flag, which counts where it is found but need not be. */
  isOptional?: boolean;
  /** The option of a command, as `flagsIn` gives it. */
  isFlag?: boolean;
  /** A single word's stems in the library's other languages. */
  inflection?: { languages: string[]; stems: string[] };
}

export interface Query {
  terms: Term[];
  /** Each rules out the chats that hold it, except those that hold it as typed, as a flag. */
  excluded: { term: Term; flag?: Term }[];
  /** All of it as typed, when that is more than one term. */
  phrase?: Term;
  operators: Operators;
  periods: Period[];
  /** A chat need not hold every term. */
  isLoose: boolean;
  problem?: string;
}

/** How to read a query. */
export interface Interpretation {
  /** Those of the library, other than English. */
  languages?: string[];
  /** Any of the words will do. */
  isLoose?: boolean;
  /** A minus only excludes. */
  hasNoFlags?: boolean;
  /** Dates may be in a language that the library does not hold. */
  hasAnyDates?: boolean;
}

function termOf(written: string[], kind: Partial<Term> = {}): Term {
  return { words: written.map(fold), spellings: [], isPrefix: false, isQuoted: false, ...kind };
}

/** Without a possessive, or an elided article such as that of "l'école". */
const wordsOf = (text: string): string[] =>
  wordsIn(text.replace(/['’]s\b|^(?:[cdjlmnst]|qu|un|[a-z]{1,2}ll)['’](?=[^\s'’]{3})/gi, '')).filter(fold);
const isStopWord = ({ words, isQuoted }: Term): boolean =>
  !isQuoted && words.every((word) => STOP_WORDS.has(word));

const GROUPED_NUMBER = /\d{1,3}(?:[,.'’_\u00a0\u202f]\d{3})+(?!\d)|\d\d?(?:,\d\d)+,\d{3}/g;

/** Numbers without their separators, and with them in the Western and the Indian places. */
function numberSpellingsOf(text: string): string[] {
  return [
    text.replace(GROUPED_NUMBER, (number) => number.replace(/\D/g, '')),
    ...[/\B(?=(?:\d{3})+$)/g, /\B(?=(?:\d\d)*\d{3}$)/g].map((places) =>
      text.replace(/(?<![\w.])[1-9]\d{3,14}(?!\w)/g, (number) => number.replace(places, ',')),
    ),
  ];
}

/** For what was typed between two spaces. */
function termFor(text: string, languages: string[]): Term {
  const written = wordsOf(text);
  const [only] = written.length === 1 ? written : [];
  const closedUp = closedUpIn(text).filter((word) => word === written.join(''));
  const others = [partsOf(only ?? ''), closedUp, ...numberSpellingsOf(text).map(wordsOf)];
  const spellings = uniqBy([written, ...others], String)
    .slice(1)
    .flatMap((words) => (words.length > 0 ? [words.map(fold)] : []));
  const stems = only ? stemsOf(only, languages) : [];
  return termOf(written, { spellings, ...(stems.length > 0 && { inflection: { languages, stems } }) });
}

/** For a query of which any part will do: each word, and what they make together. */
function looseTermsFor(chunks: string[], languages: string[]): Term[] {
  return chunks.flatMap((chunk, at) => {
    const whole = termFor(chunk, languages);
    if (whole.spellings.length > 0 && /^\d+$/.test(whole.words.join(''))) return whole;
    // After an article even the commonest word is a name: "a while loop", "the any type".
    const next = chunks[at + 1];
    if (isStopWord(whole) && /^(an?|the)$/i.test(chunks[at - 1] ?? '') && next)
      return termOf(wordsOf(`${chunk} ${next}`));
    const words = wordsOf(chunk).flatMap(segmentsOf);
    const closedUp = words.length > 1 ? closedUpIn(chunk) : [];
    return [...closedUp, ...words].map((word) => termFor(word, languages));
  });
}

/** Sentences of unspaced scripts, divided by dictionary. */
function segmentsOf(word: string): string[] {
  if (!isUnspaced(word)) return [word];
  const segments = [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(word)];
  const all = segments.map(({ segment }) => segment);
  // Beside longer words, single characters are mostly particles.
  return all.some(({ length }) => length > 1) ? all.filter(({ length }) => length > 1) : all;
}

function flagOf(piece: string): Term | undefined {
  const [flag] = flagsIn(piece);
  return flag?.start === 0 ? termOf([], { words: [flag.word], isFlag: true, isOptional: true }) : undefined;
}

/** A query's pieces by kind. */
interface Pieces extends Pick<Query, 'operators' | 'excluded'> {
  quotations: Term[];
  flags: Term[];
  /** Every word that is looked for, in order. */
  typed: string[];
  /** What is none of the other kinds. */
  plain: string;
  isUnfinished: boolean;
}

function sortPieces(text: string, { isLoose, hasNoFlags, languages = [] }: Interpretation): Pieces {
  const all: Pieces = {
    operators: {},
    excluded: [],
    quotations: [],
    flags: [],
    typed: [],
    plain: '',
    isUnfinished: false,
  };
  for (const { operator, text: piece, isExcluded, quotes, start, end } of piecesOf(text)) {
    if (operator) {
      all.operators[operator] = piece || all.operators[operator];
      continue;
    }
    const words = quotes ? wordsIn(piece).filter(fold) : wordsOf(piece);
    const flag = hasNoFlags ? undefined : flagOf(text.slice(start, end));
    if (flag) all.flags.push(flag);
    if (flag || !isExcluded) for (const word of words) all.typed.push(word);
    if (isExcluded && words.length > 0) {
      all.excluded.push({ term: quotes ? termOf(words) : termFor(piece, languages), flag });
      continue;
    }
    const isOpen = end === text.length && piece.endsWith(words.at(-1) ?? '\n') && quotes !== 'closed';
    const isPlain = !quotes || Boolean(isLoose);
    if (isPlain) all.plain += ` ${piece}`;
    else if (words.length > 0) all.quotations.push(termOf(words, { isQuoted: true, isPrefix: isOpen }));
    all.isUnfinished = isOpen && isPlain;
  }
  return all;
}

/** Reads what was typed. Keywords must all be there; those of a question, or beside a date, need not be. */
export function parseQuery(text: string, how: Interpretation = {}, now = new Date()): Query {
  const refused = { terms: [], excluded: [], operators: {}, periods: [], isLoose: false, problem: TOO_LONG };
  if (text.length > MOST_CHARACTERS) return refused;
  const { operators, excluded, quotations, flags, typed, plain, isUnfinished } = sortPieces(text, how);
  if (typed.length + excluded.filter(({ flag }) => !flag).length > MOST_WORDS) return refused;

  const { languages = [] } = how;
  const dateLanguages = how.hasAnyDates ? LATIN_DATE_LANGUAGES : languages;
  const { periods, names, rest } = withLocalDates(takePeriods(plain, now), dateLanguages, now);
  const isQuestion = typed.length > 2 && (/[?？؟]$/.test(plain) || QUESTION_WORDS.has(fold(typed[0] ?? '')));
  const isLoose = how.isLoose || isQuestion || periods.length > 0;
  const chunks = rest.split(' ').filter((chunk) => wordsOf(chunk).length > 0);
  const all = isLoose ? looseTermsFor(chunks, languages) : chunks.map((chunk) => termFor(chunk, languages));
  // A date may be when something was said, or part of what was said.
  const dates = names.map((name) => ({ ...termFor(name, languages), isOptional: true }));
  const last = rest.endsWith(' ') ? dates.at(-1) : all.at(-1);
  if (last && isUnfinished) last.isPrefix = true;

  const telling = all.filter((term) => !isStopWord(term));
  const isConversing = ({ words }: Term): boolean => CONVERSING.has(stemOf(words.join(' ')));
  const query = { excluded, operators, periods, isLoose };
  if (periods.length > 0 && telling.length > 0 && telling.every(isConversing))
    return { ...query, terms: [...quotations, ...flags] };

  const kept = telling.length + quotations.length + periods.length > 0 ? telling : all;
  const terms = uniqBy([...quotations, ...kept, ...dates, ...flags], ({ words }) => words.join(' '));
  const isPhrase = all.length + quotations.length + flags.length > 1 || periods.length > 0;
  return { ...query, terms, phrase: isPhrase ? termOf(typed, { isPrefix: isUnfinished }) : undefined };
}

/** A path, an address, an identifier or a code: it is meant letter for letter. */
const LITERAL = /\w[_/\\@]\w|\w\.[a-z]{2}|^--?\w|^0x|^(?=\w*\d{3})(?=\w*[a-zA-Z])\w{5,}$|^[A-Z]{7,}$/;

export function literalsIn(text: string): string[] {
  return piecesOf(text).flatMap(({ text: piece, operator, isExcluded, quotes }) =>
    !operator && !isExcluded && !quotes && LITERAL.test(piece) ? piece.replace(/[?!.,;]+$/, '') : [],
  );
}

/** What a query asks for, without its operators. Undefined if only its very letters can answer it. */
export function meantBy(text: string): string | undefined {
  if (parseQuery(text).terms.every(({ isOptional, isQuoted }) => isOptional || isQuoted)) return undefined;
  const pieces = piecesOf(text)
    .filter(({ operator, isExcluded }) => !operator && !isExcluded)
    .map((piece) => piece.text);
  const plain = pieces.filter((piece) => !LITERAL.test(piece)).join('');
  // Three letters are mostly the start of a word that is still being typed.
  return /\p{L}.*\p{L}.*\p{L}.*\p{L}|[\u2e80-\ud7a3]{2}/u.test(plain) ? pieces.join(' ') : undefined;
}
