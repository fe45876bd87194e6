import type { Range } from '#shared/search';
import { fold, type Term } from './words';

const LEAD = 40;
const LENGTH = 180;

/** Where the terms occur, in order, with neighbours joined. */
export function marksIn(text: string, terms: Term[]): Range[] {
  const folded = fold(text);
  const found = terms
    .flatMap(({ pattern }) =>
      [...folded.matchAll(pattern)].map((hit): Range => [hit.index, hit.index + hit[0].length]),
    )
    .sort((a, b) => a[0] - b[0]);
  const marks: Range[] = [];
  for (const [start, end] of found) {
    const last = marks.at(-1);
    if (last && text.slice(last[1], start).trim() === '') last[1] = Math.max(last[1], end);
    else marks.push([start, end]);
  }
  return marks;
}

/** One line around the longest match. */
export function snippetOf(text: string, terms: Term[]): string {
  const [at = 0] = marksIn(text, terms).reduce<Range | []>(
    (best, mark) => (mark[1] - mark[0] > (best[1] ?? 0) - (best[0] ?? 0) ? mark : best),
    [],
  );
  const lead = text.slice(Math.max(0, at - LEAD), at);
  const before = at > LEAD ? `…${lead.replace(/^\S*\s+/, '')}` : lead;
  const after = text.slice(at, at + LENGTH) + (at + LENGTH < text.length ? '…' : '');
  return (before + after).replace(/\s+/g, ' ').trim().toWellFormed();
}
