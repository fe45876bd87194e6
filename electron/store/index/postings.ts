import type { ShownMessage } from '#shared/chat-view';
import { ROLES } from '#shared/search-operators';
import { languagesOf, stemsIn } from '../words/languages';
import { TermCounter } from '../words/term-counter';
import { searchableText } from './passages';

/** The `tallies` table holds facts about a passage as made-up words: a letter for the kind of fact, then a stem or a start. */
export const TALLY = { start: 's', title: 't', titleStart: 'u', language: 'l', stemInLanguage: 'x' };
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
  const { texts, startLengths } = counter.runs;
  const columns = [counter.count([title])];
  const inTitle = counter.counted.map(
    (term) => (startLengths[term] ? TALLY.titleStart : TALLY.title) + texts[term],
  );
  for (const role of ROLES)
    columns.push(counter.count(messages.filter((each) => each.role === role).map(searchableText)));
  const { tallies, length } = talliesOf(counter);
  counter.reset();
  const inLanguages = languageTallies([title, ...messages.map(searchableText)]);
  return { columns, tallies: inTitle.join(' ') + tallies + inLanguages, length };
}

/** Apart from the messages, whose many shapes would have this loop compiled over and over. */
function talliesOf({ counted, counts, runs }: TermCounter): { tallies: string; length: number } {
  const { texts, startLengths } = runs;
  let tallies = '';
  let length = 0;
  for (const term of counted) {
    const count = counts[term] ?? 0;
    const kind = startLengths[term]
      ? TALLY.start
      : FREQUENCIES.findLast(({ atLeast }) => count >= atLeast)?.tally;
    tallies += ` ${kind}${texts[term]}`;
    if (startLengths[term] === 1) length += count;
  }
  return { tallies, length };
}

function languageTallies(texts: string[]): string {
  const languages = languagesOf(texts);
  const stems = stemsIn(texts, languages);
  return ['', ...languages].join(` ${TALLY.language}`) + ['', ...stems].join(` ${TALLY.stemInLanguage}`);
}
