// Reads each run of letters and digits once, and remembers what the index takes from it, since most recur.
import { stemOf } from './english';
import { fold, isUnspaced, pairsOf, partsOf, wordsIn } from './words';

/** Prefixes up to this long are indexed, since so many words share each that merging them would be slow. */
export const START_LENGTH = 3;
/** No query holds this word, so no phrase spans it. */
export const BREAK = ' \u00a6 ';

const SLOTS = 1 << 16;
/** A slot holds a run's length and then its characters. */
const SLOT_SIZE = 32;
const MOST_COUNTERS = 120_000;

/** A stem, or the start of a word. There is one of each, so counting takes no lookup. */
export interface Counter {
  text: string;
  isStart: boolean;
  count: number;
}

export interface Run {
  /** Its words, when SQLite would not make the same of it as written. */
  rewritten: string | undefined;
  /** The parts of identifiers, each as a phrase. */
  parts: string;
  counters: Counter[];
  /** Occurrences in the text being read. */
  count: number;
}

let remembered: (Run | undefined)[] = [];
let spellings = new Uint16Array();
const stems = new Map<string, Counter>();
const starts = new Map<string, Counter>();

/** Bounds what is remembered. Call it between passages, when every count is zero. */
export function makeRoom(): void {
  if (remembered.length > 0 && stems.size + starts.size < MOST_COUNTERS) return;
  remembered = new Array(SLOTS).fill(undefined);
  spellings = new Uint16Array(SLOTS * SLOT_SIZE);
  stems.clear();
  starts.clear();
}

function counterFor(among: Map<string, Counter>, text: string): Counter {
  let counter = among.get(text);
  if (!counter) {
    counter = { text, isStart: among === starts, count: 0 };
    among.set(text, counter);
  }
  return counter;
}

function readRun(written: string): Run {
  const counters: Counter[] = [];
  const add = (word: string): string => {
    const folded = fold(word);
    if (isUnspaced(folded)) {
      for (const character of folded) counters.push(counterFor(starts, character));
      return pairsOf(folded).join(' ');
    }
    let start = '';
    for (const character of [...folded].slice(0, START_LENGTH)) {
      start += character;
      counters.push(counterFor(starts, start));
    }
    counters.push(counterFor(stems, stemOf(folded)));
    return folded;
  };
  const words = wordsIn(written);
  const folded = words.map(add).join(' ');
  const parts = words.map(partsOf).map((each) => (each.length > 0 ? BREAK + each.map(add).join(' ') : ''));
  const rewritten = /^[A-Za-z0-9]+$/.test(written) ? undefined : folded;
  return { rewritten, parts: parts.join(''), counters, count: 0 };
}

/** Found by a hash made while scanning, which costs far less than cutting out a string for a Map. */
export function runAt(codes: Uint16Array, start: number, end: number, hash: number): Run {
  const length = end - start;
  if (length >= SLOT_SIZE) return readRun(textOf(codes, start, end));
  const slot = (hash ^ (hash >>> 16)) & (SLOTS - 1);
  for (let way = 0; way < 2; way++) {
    let known = (slot ^ way) * SLOT_SIZE;
    if (spellings[known++] !== length) continue;
    let at = start;
    while (at < end && spellings[known++] === codes[at]) at++;
    if (at === end) return remembered[slot ^ way] as Run;
  }
  return remember(codes, start, end, slot);
}

/** The run that had the slot moves to the one beside it. */
function remember(codes: Uint16Array, start: number, end: number, slot: number): Run {
  const run = readRun(textOf(codes, start, end));
  const place = slot * SLOT_SIZE;
  if (remembered[slot]) {
    remembered[slot ^ 1] = remembered[slot];
    spellings.copyWithin(place ^ SLOT_SIZE, place, place + SLOT_SIZE);
  }
  remembered[slot] = run;
  spellings[place] = end - start;
  spellings.set(codes.subarray(start, end), place + 1);
  return run;
}

function textOf(codes: Uint16Array, start: number, end: number): string {
  const text = Buffer.from(codes.buffer, start * 2, (end - start) * 2).toString('utf16le');
  // By way of UTF-8, so that ASCII takes one byte a character.
  return Buffer.from(text).toString();
}
