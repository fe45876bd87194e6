import type { ShownMessage } from '#shared/chat/view';
import { ROLES } from '#shared/search-operators';
import { searchableText } from './passages';
import { BREAK, type Counter, makeRoom, type Run, runAt } from './runs';

/** A tally is a stem, or the start of a word, behind a letter that says which and where. */
export const TALLY = { start: 's', title: 't', titleStart: 'u' };
/** The letters for a stem, by how often it occurs. */
export const FREQUENCIES = [
  { tally: 'a', atLeast: 1 },
  { tally: 'b', atLeast: 3 },
  { tally: 'c', atLeast: 8 },
];

/** A rough cut: whatever is beyond ASCII, and + and #, are looked at more closely in `runAt`. */
const IS_IN_RUN = Uint8Array.from(
  { length: 128 },
  (_, code) => +/[a-z0-9+#]/i.test(String.fromCharCode(code)),
);

const room = new Uint16Array(1 << 16);

/** Strings come in several layouts, which makes `charCodeAt` slower than copying them. */
function codesOf(text: string): Uint16Array {
  const codes = text.length <= room.length ? room : new Uint16Array(text.length);
  Buffer.from(codes.buffer).write(text, 'utf16le');
  return codes;
}

/** Text as the `words` table takes it. Its runs are counted, and the new ones added to `seen`. */
function scan(text: string, seen: Run[]): string {
  const codes = codesOf(text);
  const { length } = text;
  let prepared = '';
  let copied = 0;
  for (let at = 0; at < length; at++) {
    const start = at;
    let hash = 0;
    for (; at < length; at++) {
      const code = codes[at] as number;
      if (code < 128 && IS_IN_RUN[code] === 0) break;
      hash = Math.imul(hash ^ code, 16_777_619);
    }
    if (at === start) continue;
    const run = runAt(codes, start, at, hash);
    if (run.count++ === 0) seen.push(run);
    if (run.rewritten === undefined) continue;
    prepared += text.slice(copied, start) + run.rewritten;
    copied = at;
  }
  return prepared + text.slice(copied);
}

/** One column of `words`. Its stems and starts are counted, and the new ones added to `counted`. */
function prepare(texts: string[], counted: Counter[]): string {
  const seen: Run[] = [];
  let prepared = texts.map((text) => scan(text, seen)).join(BREAK);
  for (const run of seen) {
    for (const counter of run.counters) {
      if (counter.count === 0) counted.push(counter);
      counter.count += run.count;
    }
    run.count = 0;
    // After the text, so as not to break its phrases.
    prepared += run.parts;
  }
  return prepared;
}

/** A passage as the `words` and `tallies` tables take it, and its length in words. */
export function postingsOf(
  title: string,
  messages: ShownMessage[],
): { columns: string[]; tallies: string; length: number } {
  makeRoom();
  const counted: Counter[] = [];
  const columns = [prepare([title], counted)];
  const inTitle = counted.map(({ text, isStart }) => (isStart ? TALLY.titleStart : TALLY.title) + text);
  for (const role of ROLES) {
    const texts = messages.filter((each) => each.role === role).map(searchableText);
    columns.push(prepare(texts, counted));
  }

  const starts = [''];
  const steps = FREQUENCIES.map((step) => ({ ...step, stems: [''] })).reverse();
  let length = 0;
  for (const counter of counted) {
    const { text, isStart, count } = counter;
    (isStart ? starts : steps.find(({ atLeast }) => count >= atLeast)?.stems)?.push(text);
    if (isStart && text.length === 1) length += count;
    counter.count = 0;
  }
  const lettered = steps.map(({ tally, stems }) => stems.join(` ${tally}`));
  return { columns, tallies: inTitle.join(' ') + starts.join(` ${TALLY.start}`) + lettered.join(''), length };
}
