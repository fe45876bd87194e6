// What the index takes from a run of letters and digits. Most runs recur, so each is read once and kept.

import { stemOf } from './english';
import { closedUpIn, flagsIn, fold, isUnspaced, pairsOf, partsOf, wordsIn } from './words';

/** Prefixes up to this long are indexed, since so many words share each that merging them would be slow. */
export const START_LENGTH = 3;
/** No query holds this word, so no phrase spans it. */
export const BREAK = ' \u00a6 ';

/** A rough cut: whatever is beyond ASCII, and + # and -, are looked at more closely in `read`. */
const RUN = /[A-Za-z0-9+#\-\x80-\uffff]+/g;
const MOST_KEPT = 100_000;

export interface Run {
  stems: string[];
  /** The first characters of its words, up to `START_LENGTH`. */
  starts: string[];
  /** In words. */
  length: number;
  /** Its words, when SQLite would not make the same of it as written. */
  rewritten?: string;
  /** The parts of its identifiers, its compounds and its flags, each as a phrase. */
  parts: string;
  /** How often it occurs in the passage being indexed. Whoever reads this sets it back to zero. */
  count: number;
}

const known = new Map<string, Run>();

/** Some texts as a column of the `words` table. Their runs are counted, and each is added to `seen` once. */
export function columnOf(texts: string[], seen: Run[]): string {
  const parts = new Set<string>();
  const prepared = texts.map((text) => {
    let [done, copied, at] = ['', 0, 0];
    for (const written of text.match(RUN) ?? []) {
      const run = known.get(written) ?? read(written);
      if (run.count++ === 0) seen.push(run);
      if (run.parts) parts.add(run.parts);
      at = text.indexOf(written, at) + written.length;
      if (run.rewritten === undefined) continue;
      done += text.slice(copied, at - written.length) + run.rewritten;
      copied = at;
    }
    return done + text.slice(copied);
  });
  // After the text, so as not to break its phrases.
  return prepared.join(BREAK) + [...parts].join('');
}

function read(slice: string): Run {
  // A copy, since a slice would keep the whole text that it came from alive.
  const written = Buffer.from(slice).toString();
  const run: Run = { stems: [], starts: [], length: 0, parts: '', rewritten: undefined, count: 0 };
  const words = wordsIn(written);
  const add = (word: string): string => list(fold(word), run);
  const folded = words.map(add).join(' ');
  const phrases = words.map((word) => partsOf(word).map(add).join(' '));
  if (/[^A-Za-z0-9]/.test(written)) {
    for (const word of closedUpIn(written)) phrases.push(add(word));
    for (const { word } of flagsIn(written)) phrases.push(word);
  }
  run.parts = phrases.map((phrase) => phrase && BREAK + phrase).join('');
  if (/[^A-Za-z0-9-]/.test(written)) run.rewritten = folded;
  if (known.size >= MOST_KEPT) known.clear();
  known.set(written, run);
  return run;
}

/** Adds a word to a run, and gives it as the `words` table takes it. */
function list(word: string, run: Run): string {
  const characters = [...word];
  if (isUnspaced(word)) {
    for (const character of characters) run.starts.push(character);
    run.length += characters.length;
    return pairsOf(word).join(' ');
  }
  for (let end = 1; end <= Math.min(START_LENGTH, characters.length); end++)
    run.starts.push(characters.slice(0, end).join(''));
  run.stems.push(stemOf(word));
  if (word) run.length++;
  return word;
}
