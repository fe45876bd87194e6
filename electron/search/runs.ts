// Reads each run of letters and digits once, and remembers what the index takes from it, since most recur.
import { stemOf } from './english';
import { fold, isUnspaced, pairsOf, partsOf, wordsIn } from './words';

/** Prefixes up to this long are indexed, since so many words share each that merging them would be slow. */
export const START_LENGTH = 3;
/** No query holds this word, so no phrase spans it. */
export const BREAK = ' \u00a6 ';

const SLOTS = 1 << 16;
const REMEMBERED_LENGTH = 40;

/** A stem, or the start of a word. There is one of each, so counting takes no lookup. */
export interface Counter {
  text: string;
  isStart: boolean;
  count: number;
}

export interface Run {
  written: string;
  /** Its words, when SQLite would not make the same of it as written. */
  rewritten: string | undefined;
  /** The parts of identifiers, each as a phrase. */
  parts: string;
  counters: Counter[];
  /** Occurrences in the text being read. */
  count: number;
}

let remembered: (Run | undefined)[] = [];
const stems = new Map<string, Counter>();
const starts = new Map<string, Counter>();

/** Bounds what is remembered. Call it between passages, when every count is zero. */
export function makeRoom(): void {
  if (remembered.length > 0 && stems.size + starts.size < SLOTS) return;
  remembered = new Array(SLOTS).fill(undefined);
  stems.clear();
  starts.clear();
}

function counterFor(among: Map<string, Counter>, text: string): Counter {
  const counter = among.get(text) ?? { text, isStart: among === starts, count: 0 };
  among.set(text, counter);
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
  return { written, rewritten, parts: parts.join(''), counters, count: 0 };
}

/** Found by a hash made while scanning, which costs far less than cutting out a string for a Map. */
export function runAt(text: string, start: number, end: number, hash: number): Run {
  if (end - start > REMEMBERED_LENGTH) return readRun(copyOf(text, start, end));
  const slot = (hash ^ (hash >>> 16)) & (SLOTS - 1);
  for (let way = 0; way < 2; way++) {
    const known = remembered[slot ^ way];
    if (known?.written.length !== end - start) continue;
    let at = start;
    while (at < end && known.written.charCodeAt(at - start) === text.charCodeAt(at)) at++;
    if (at === end) return known;
  }
  const run = readRun(copyOf(text, start, end));
  remembered[slot ^ 1] = remembered[slot] ?? remembered[slot ^ 1];
  remembered[slot] = run;
  return run;
}

/** A slice would keep the whole text in memory. */
function copyOf(text: string, start: number, end: number): string {
  return Buffer.from(text.slice(start, end)).toString();
}
