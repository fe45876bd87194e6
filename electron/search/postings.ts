import type { Message } from '#shared/chat/schema';
import { ROLES } from '#shared/search-operators';
import { stemOf } from './english';
import { searchableText } from './passages';
import { fold, isUnspaced, pairsOf, partsOf, ROUGH_WORD, wordsIn } from './words';

/** Prefixes up to this long are indexed, since so many words share each that merging them would be slow. */
export const START_LENGTH = 3;

/** A tally is a term behind one of these letters. */
export const TALLY = { start: 's', title: 't', titleStart: 'u' };
/** How often a term occurs, in steps. Once needs no tally. */
export const FREQUENCIES = [
  { tally: 'a', atLeast: 2 },
  { tally: 'b', atLeast: 4 },
  { tally: 'c', atLeast: 9 },
];

/** No query holds this term, so no phrase spans it. */
const BREAK = '\u00a6';
const REMEMBERED_WORDS = 60_000;
const REMEMBERED_LENGTH = 40;

interface Reading {
  /** Its terms, as the index takes them. */
  stream: string;
  /** The parts of identifiers, each as a phrase. They follow the text, so as not to break its phrases. */
  parts: string;
  terms: string[];
  starts: string[];
  /** Occurrences in the text being read. */
  count: number;
}

/** Most words recur, and looking one up costs far less than reading it. */
const readings = new Map<string, Reading>();

function read(rough: string): Reading {
  const reading: Reading = { stream: '', parts: '', terms: [], starts: [], count: 0 };
  const add = (word: string): string => {
    const folded = fold(word);
    const isPaired = isUnspaced(folded);
    const terms = isPaired ? pairsOf(folded) : [stemOf(folded)];
    for (const term of terms) {
      reading.terms.push(term);
      reading.starts.push(isPaired ? firstOf(term, 1) : firstOf(folded, START_LENGTH));
    }
    return terms.join(' ');
  };
  const words = wordsIn(rough);
  reading.stream = words.map(add).join(' ');
  for (const parts of words.map(partsOf))
    if (parts.length > 0) reading.parts += ` ${BREAK} ${parts.map(add).join(' ')}`;
  return reading;
}

function firstOf(word: string, characters: number): string {
  return /[\ud800-\udfff]/.test(word) ? [...word].slice(0, characters).join('') : word.slice(0, characters);
}

/** The terms of some texts, in order. Adds them to `counts`, and their beginnings to `starts`. */
function streamOf(texts: string[], counts: Map<string, number>, starts: Set<string>): string {
  const stream: string[] = [];
  const seen: Reading[] = [];
  for (const text of texts) {
    for (const rough of text.match(ROUGH_WORD) ?? []) {
      let reading = readings.get(rough);
      if (!reading) {
        // A copy, or the remembered word would keep the whole text that it was cut from in memory.
        const word = Buffer.from(rough).toString();
        reading = read(word);
        if (word.length <= REMEMBERED_LENGTH) readings.set(word, reading);
      }
      if (reading.count++ === 0) seen.push(reading);
      stream.push(reading.stream);
    }
    stream.push(BREAK);
  }
  for (const reading of seen) {
    for (const term of reading.terms) counts.set(term, (counts.get(term) ?? 0) + reading.count);
    for (const start of reading.starts) starts.add(start);
    if (reading.parts) stream.push(reading.parts);
    reading.count = 0;
  }
  if (readings.size > REMEMBERED_WORDS) readings.clear();
  return stream.join(' ');
}

function withShorter(starts: Set<string>): string[] {
  for (const start of starts) if (start.length > 1) starts.add([...start].slice(0, -1).join('') || start);
  return [...starts];
}

/** A passage as the `words` and `tallies` tables take it. */
export function postingsOf(
  title: string,
  messages: Message[],
): { columns: string[]; tallies: string; length: number } {
  const [inTitle, counts] = [new Map<string, number>(), new Map<string, number>()];
  const [titleStarts, starts] = [new Set<string>(), new Set<string>()];
  const columns = [
    streamOf([title], inTitle, titleStarts),
    ...ROLES.map((role) =>
      streamOf(messages.filter((each) => each.role === role).map(searchableText), counts, starts),
    ),
  ];
  for (const start of titleStarts) starts.add(start);

  const tallies: string[] = [];
  const tally = (letter: string, terms: string[]): unknown =>
    terms.length > 0 && tallies.push(letter + terms.join(` ${letter}`));
  tally(TALLY.title, [...inTitle.keys()]);
  tally(TALLY.titleStart, withShorter(titleStarts));
  tally(TALLY.start, withShorter(starts));
  let length = 0;
  for (const [term, count] of counts) {
    length += count;
    const step = count > 1 && FREQUENCIES.findLast(({ atLeast }) => count >= atLeast);
    if (step) tallies.push(step.tally + term);
  }
  return { columns, tallies: tallies.join(' '), length };
}
