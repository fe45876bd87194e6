// The inner loop of indexing: cuts text into runs, and counts their terms. With a Map in place of its hash
// table, importing or deleting a large history takes a third to a half longer, which is seconds of waiting.
import { BREAK, Runs } from './runs';

/** A rough cut: whatever is beyond ASCII, and + # and -, are looked at more closely in `Runs`. */
const IS_IN_RUN = Uint8Array.from(
  { length: 128 },
  (_, code) => +/[a-z0-9+#-]/i.test(String.fromCharCode(code)),
);

/**
 * A run is found by 64 bits of hash, made while scanning, which costs far less than cutting out a string for a
 * Map. Its slot holds the two halves, the run (negative if it is rewritten), and how often it has just been seen.
 */
const [SECOND_HASH, RUN, COUNT, SLOT_SIZE] = [1, 2, 3, 4];
const SLOTS = 1 << 17;
const MOST_TERMS_LISTED = 500_000;

export class TermCounter {
  readonly runs = new Runs();
  /** By term. */
  readonly counts: number[] = [];
  /** The terms whose counts are not zero. */
  readonly counted: number[] = [];
  private readonly table = new Int32Array(SLOTS * SLOT_SIZE);
  private freeSlots = SLOTS * 0.7;
  private readonly seen: number[] = [];
  private readonly room = new Uint16Array(1 << 16);
  /** Each once, whenever the table is cleared: the index relies on the same text giving the same column. */
  private readonly parts = new Set<string | undefined>();

  /** It only grows, so it is replaced from time to time. */
  get isFull(): boolean {
    return this.runs.termLists.length > MOST_TERMS_LISTED;
  }

  /** Counts the terms of some texts, and gives them as a column of the `words` table. */
  count(texts: string[]): string {
    this.parts.clear();
    const column = texts.map((text) => this.scan(text)).join(BREAK);
    this.countSeen();
    // After the text, so as not to break its phrases.
    return column + [...this.parts].join('');
  }

  reset(): void {
    for (const term of this.counted) this.counts[term] = 0;
    this.counted.length = 0;
  }

  private scan(text: string): string {
    const { table, seen } = this;
    const { length } = text;
    // Strings come in several layouts, which makes `charCodeAt` slower than copying them.
    const codes = length <= this.room.length ? this.room : new Uint16Array(length);
    Buffer.from(codes.buffer).write(text, 'utf16le');
    let prepared = '';
    let copied = 0;
    for (let at = 0; at < length; at++) {
      const start = at;
      let first = 0;
      let second = 0;
      for (; at < length; at++) {
        const code = codes[at] as number;
        if (code < 128 && IS_IN_RUN[code] === 0) break;
        first = Math.imul(first ^ code, 0x1000193);
        second = Math.imul(second + code, 0x5bd1e995) ^ (second >>> 15);
      }
      if (at === start) continue;
      let slot = this.slotOf(first, second);
      // By way of UTF-8, so that what is kept is no slice of the text, and ASCII takes one byte a character.
      if (table[slot + RUN] === 0)
        slot = this.keep(first, second, Buffer.from(text.slice(start, at)).toString());
      if ((table[slot + COUNT] as number)++ === 0) seen.push(slot);
      const run = table[slot + RUN] as number;
      if (run > 0) continue;
      prepared += text.slice(copied, start) + this.runs.rewritten.get(-run);
      copied = at;
    }
    return prepared + text.slice(copied);
  }

  /** The run's own, or the free one where it belongs. */
  private slotOf(first: number, second: number): number {
    const { table } = this;
    let slot = (second >>> 15) * SLOT_SIZE;
    while (table[slot + RUN] !== 0 && (table[slot] !== first || table[slot + SECOND_HASH] !== second))
      slot = (slot + SLOT_SIZE) & (SLOTS * SLOT_SIZE - 1);
    return slot;
  }

  private keep(first: number, second: number, written: string): number {
    if (--this.freeSlots < 0) {
      this.countSeen();
      this.table.fill(0);
      this.freeSlots = SLOTS * 0.7;
    }
    const run = this.runs.read(written);
    while (this.counts.length < this.runs.texts.length) this.counts.push(0);
    const slot = this.slotOf(first, second);
    this.table.set([first, second, this.runs.rewritten.has(run) ? -run : run], slot);
    return slot;
  }

  private countSeen(): void {
    const { table, counts, counted } = this;
    const { termLists, parts } = this.runs;
    for (const slot of this.seen) {
      const run = Math.abs(table[slot + RUN] as number);
      let at = run;
      for (; (termLists[at] as number) > 0; at++) {
        const term = termLists[at] as number;
        if (counts[term] === 0) counted.push(term);
        (counts[term] as number) += table[slot + COUNT] as number;
      }
      if (termLists[at] !== 0) this.parts.add(parts.get(run));
      table[slot + COUNT] = 0;
    }
    this.seen.length = 0;
  }
}
