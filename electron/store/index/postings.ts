import { uniq } from 'es-toolkit';
import type { ShownMessage } from '#shared/chat-view';
import { ROLES } from '#shared/search-operators';
import { languagesOf, stemsIn } from '../words/languages';
import type { Run } from '../words/runs';
import { columnOf } from '../words/runs';
import { searchableText } from './passages';

/** The `tallies` table holds facts about a passage as made-up words: a letter for the kind of fact, then a stem or a start. */
export const TALLY = { start: 's', title: 't', titleStart: 'u', language: 'l', stemInLanguage: 'x' };
/** The letters for a stem, by how often it occurs. */
export const FREQUENCIES = [
  { tally: 'a', atLeast: 1 },
  { tally: 'b', atLeast: 3 },
  { tally: 'c', atLeast: 8 },
];

/** A passage as the `words` and `tallies` tables take it, and its length in words. */
export function postingsOf(
  title: string,
  messages: ShownMessage[],
): { columns: string[]; tallies: string; length: number } {
  const seen: Run[] = [];
  const columns = [columnOf([title], seen)];
  const inTitle = seen.flatMap(({ stems, starts }) => [
    ...stems.map((stem) => TALLY.title + stem),
    ...starts.map((start) => TALLY.titleStart + start),
  ]);
  for (const role of ROLES)
    columns.push(columnOf(messages.filter((each) => each.role === role).map(searchableText), seen));

  const stems = new Map<string, number>();
  const starts = new Set(['']);
  let length = 0;
  for (const run of seen) {
    const { count } = run;
    run.count = 0;
    for (const stem of run.stems) stems.set(stem, (stems.get(stem) ?? 0) + count);
    for (const start of run.starts) starts.add(start);
    length += run.length * count;
  }
  let tallies = uniq(inTitle).join(' ') + [...starts].join(` ${TALLY.start}`);
  for (const [stem, count] of stems)
    tallies += ` ${FREQUENCIES.findLast(({ atLeast }) => count >= atLeast)?.tally}${stem}`;
  return { columns, tallies: tallies + languageTallies([title, ...messages.map(searchableText)]), length };
}

function languageTallies(texts: string[]): string {
  const languages = languagesOf(texts);
  const stems = stemsIn(texts, languages);
  return ['', ...languages].join(` ${TALLY.language}`) + ['', ...stems].join(` ${TALLY.stemInLanguage}`);
}
