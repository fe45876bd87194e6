// What the index takes from a run of letters and digits. Most runs recur, so each is read once and kept.
// They are numbers in flat arrays, since an object for each run and term makes this twice as slow.
import { stemOf } from './english';
import { closedUpIn, flagsIn, fold, isUnspaced, pairsOf, partsOf, wordsIn } from './words';

/** Prefixes up to this long are indexed, since so many words share each that merging them would be slow. */
export const START_LENGTH = 3;
/** No query holds this word, so no phrase spans it. */
export const BREAK = ' \u00a6 ';

export class Runs {
  /** By term, which is a stem or the start of a word. */
  readonly texts = [''];
  /** By term: zero for a stem. */
  readonly startLengths = [0];
  /** The terms of one run after another, each list ending in zero. A run is known by where its list starts. */
  readonly termLists = [0];
  /** By run: its words, when SQLite would not make the same of it as written. */
  readonly rewritten = new Map<number, string>();
  /** By run: the parts of its identifiers, its compounds and its flags, each as a phrase. Such a run's list ends in -1. */
  readonly parts = new Map<number, string>();
  private readonly stems = new Map<string, number>();
  private readonly starts = new Map<string, number>();

  /** Gives the new run. */
  read(written: string): number {
    const run = this.termLists.length;
    const words = wordsIn(written);
    const add = (word: string): string => this.add(fold(word));
    const folded = words.map(add).join(' ');
    const phrases = words.map((word) => partsOf(word).map(add).join(' '));
    if (/[^A-Za-z0-9]/.test(written)) {
      for (const word of closedUpIn(written)) phrases.push(add(word));
      for (const { word } of flagsIn(written)) phrases.push(word);
    }
    const parts = phrases.map((phrase) => phrase && BREAK + phrase).join('');
    if (/[^A-Za-z0-9-]/.test(written)) this.rewritten.set(run, folded);
    if (parts) this.parts.set(run, parts);
    this.termLists.push(parts ? -1 : 0);
    return run;
  }

  /** Lists a word's terms, and gives it as the `words` table takes it. */
  private add(word: string): string {
    if (isUnspaced(word)) {
      for (const character of word) this.list(character, 1);
      return pairsOf(word).join(' ');
    }
    let start = '';
    for (const [at, character] of [...word].slice(0, START_LENGTH).entries()) {
      start += character;
      this.list(start, at + 1);
    }
    this.list(stemOf(word), 0);
    return word;
  }

  private list(text: string, startLength: number): void {
    const terms = startLength > 0 ? this.starts : this.stems;
    let term = terms.get(text);
    if (!term) {
      term = this.texts.push(text) - 1;
      this.startLengths.push(startLength);
      terms.set(text, term);
    }
    this.termLists.push(term);
  }
}
