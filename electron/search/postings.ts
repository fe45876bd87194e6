import { sumBy } from 'es-toolkit';
import type { Message } from '#shared/chat/schema';
import { ROLES } from '#shared/search-operators';
import { stemOf } from './english';
import { searchableText } from './passages';
import { fold, isUnspaced, pairsOf, partsOf, wordsIn } from './words';

/** Prefixes up to this long are indexed, since so many words share each that merging them would be slow. */
export const START_LENGTH = 3;

/** A tally is a stem, or the start of a word, behind one of these letters. */
export const TALLY = { stem: 'w', start: 's', title: 't', titleStart: 'u' };
/** How often a stem occurs, in steps. */
export const FREQUENCIES = [
  { tally: 'a', atLeast: 3 },
  { tally: 'b', atLeast: 8 },
];

/** No query holds this word, so no phrase spans it. */
const BREAK = '\u00a6';
const REMEMBERED_LENGTH = 40;

/** What the index takes from a run of letters and digits. */
interface Run {
  written: string;
  words: string;
  /** The parts of identifiers, each as a phrase. They follow the text, so as not to break its phrases. */
  parts: string;
  stems: string[];
  starts: string[];
  /** Occurrences in the text being read. */
  count: number;
}

function readRun(written: string): Run {
  const run: Run = { written, words: '', parts: '', stems: [], starts: [], count: 0 };
  const add = (word: string): string => {
    const folded = fold(word);
    const isPaired = isUnspaced(folded);
    const words = isPaired ? pairsOf(folded) : [folded];
    for (const each of words) {
      // Pairs have no other forms, and are too many to tally.
      if (!isPaired) run.stems.push(stemOf(each));
      run.starts.push([...each].slice(0, isPaired ? 1 : START_LENGTH).join(''));
    }
    return words.join(' ');
  };
  const words = wordsIn(written);
  run.words = words.map(add).join(' ');
  for (const parts of words.map(partsOf))
    if (parts.length > 0) run.parts += ` ${BREAK} ${parts.map(add).join(' ')}`;
  return run;
}

/** Most runs recur. Finding them by a hash made while scanning halves the cost of indexing, against a Map. */
const remembered: (Run | undefined)[] = [];
const SLOTS = 1 << 16;

function runAt(text: string, start: number, end: number, hash: number): Run {
  if (end - start > REMEMBERED_LENGTH) return readRun(text.slice(start, end));
  if (remembered.length === 0) remembered.length = SLOTS;
  const slot = (hash ^ (hash >>> 16)) & (SLOTS - 1);
  const known = remembered[slot];
  if (known?.written.length === end - start) {
    let at = start;
    while (at < end && known.written.charCodeAt(at - start) === text.charCodeAt(at)) at++;
    if (at === end) return known;
  }
  // A copy, or the run would keep the whole text that it was cut from in memory.
  const run = readRun([...text.slice(start, end)].join(''));
  remembered[slot] = run;
  return run;
}

/** A rough cut: `wordsIn` divides whatever is beyond ASCII, and decides on + and #. */
const IS_IN_RUN = Uint8Array.from(
  { length: 128 },
  (_, code) => +/[a-z0-9+#]/i.test(String.fromCharCode(code)),
);

/** The words of some texts, in order. Adds their stems to `counts`, and their beginnings to `starts`. */
function streamOf(texts: string[], counts: Map<string, number>, starts: Set<string>): string {
  const stream: string[] = [];
  const seen: Run[] = [];
  for (const text of texts) {
    for (let at = 0; at < text.length; at++) {
      const start = at;
      let hash = 0;
      for (; at < text.length; at++) {
        const code = text.charCodeAt(at);
        if (code < 128 && IS_IN_RUN[code] === 0) break;
        hash = Math.imul(hash ^ code, 16_777_619);
      }
      if (at === start) continue;
      const run = runAt(text, start, at, hash);
      if (run.count++ === 0) seen.push(run);
      stream.push(run.words);
    }
    stream.push(BREAK);
  }
  for (const run of seen) {
    for (const stem of run.stems) counts.set(stem, (counts.get(stem) ?? 0) + run.count);
    for (const start of run.starts) starts.add(start);
    if (run.parts) stream.push(run.parts);
    run.count = 0;
  }
  return stream.join(' ');
}

function withShorter(starts: Set<string>): string[] {
  for (const start of starts) {
    const shorter = start.slice(0, -1);
    if (shorter.length > 0 && shorter.isWellFormed()) starts.add(shorter);
  }
  return [...starts];
}

/** A passage as the `words` and `tallies` tables take it, and its length. */
export function postingsOf(
  title: string,
  messages: Message[],
): { columns: string[]; tallies: string; length: number } {
  const [inTitle, counts] = [new Map<string, number>(), new Map<string, number>()];
  const [titleStarts, starts] = [new Set<string>(), new Set<string>()];
  const textsOf = (role: string): string[] =>
    messages.filter((each) => each.role === role).map(searchableText);
  const columns = [
    streamOf([title], inTitle, titleStarts),
    ...ROLES.map((role) => streamOf(textsOf(role), counts, starts)),
  ];
  for (const start of titleStarts) starts.add(start);
  for (const stem of inTitle.keys()) counts.set(stem, counts.get(stem) ?? 0);

  const tally = (letter: string, all: string[]): string =>
    all.length > 0 ? letter + all.join(` ${letter}`) : '';
  const tallies = [
    tally(TALLY.stem, [...counts.keys()]),
    tally(TALLY.start, withShorter(starts)),
    tally(TALLY.title, [...inTitle.keys()]),
    tally(TALLY.titleStart, withShorter(titleStarts)),
  ];
  counts.forEach((count, stem) => {
    const step = FREQUENCIES.findLast(({ atLeast }) => count >= atLeast);
    if (step) tallies.push(step.tally + stem);
  });
  return { columns, tallies: tallies.join(' '), length: sumBy(columns, ({ length }) => length) };
}
