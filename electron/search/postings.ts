import type { ShownMessage } from '#shared/chat/view';
import { ROLES } from '#shared/search-operators';
import { searchableText } from './passages';
import { TermCounter } from './term-counter';

/** A tally is a stem, or the start of a word, behind a letter that says which and where. */
export const TALLY = { start: 's', title: 't', titleStart: 'u' };
/** The letters for a stem, by how often it occurs. */
export const FREQUENCIES = [
  { tally: 'a', atLeast: 1 },
  { tally: 'b', atLeast: 3 },
  { tally: 'c', atLeast: 8 },
];

let counter: TermCounter | undefined;

/** A passage as the `words` and `tallies` tables take it, and its length in words. */
export function postingsOf(
  title: string,
  messages: ShownMessage[],
): { columns: string[]; tallies: string; length: number } {
  if (!counter || counter.isFull) counter = new TermCounter();
  const { counted, counts } = counter;
  const { texts, startLengths } = counter.runs;
  const columns = [counter.count([title])];
  const inTitle = counted.map((term) => (startLengths[term] ? TALLY.titleStart : TALLY.title) + texts[term]);
  for (const role of ROLES)
    columns.push(counter.count(messages.filter((each) => each.role === role).map(searchableText)));

  const starts = [''];
  const steps = FREQUENCIES.map((step) => ({ ...step, stems: [''] })).reverse();
  let length = 0;
  for (const term of counted) {
    const count = counts[term] ?? 0;
    (startLengths[term] ? starts : steps.find(({ atLeast }) => count >= atLeast)?.stems)?.push(
      texts[term] ?? '',
    );
    if (startLengths[term] === 1) length += count;
  }
  counter.reset();
  const lettered = steps.map(({ tally, stems }) => stems.join(` ${tally}`));
  return { columns, tallies: inTitle.join(' ') + starts.join(` ${TALLY.start}`) + lettered.join(''), length };
}
