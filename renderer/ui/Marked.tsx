import type { ReactNode } from 'react';
import type { Range } from '#shared/search';

/** The signs of bold text and of headings, which fill a model's replies. `**kwargs` and `# a comment` are not. */
const SIGNS = /(?<![\w*/])(\*\*)(?=[\p{L}\p{N}`])[^*\n]*[^\s*/](\*\*)(?![\w*/])|(?<!\S)(#{2,6} )/dgu;

/** An excerpt, with its matches highlighted. */
export function Marked({ text, marks }: { text: string; marks: Range[] }): ReactNode {
  const units = text.split('');
  for (const { indices = [] } of text.matchAll(SIGNS))
    for (const sign of indices.slice(1)) if (sign) units.fill('', ...sign);
  const shown = (start: number, end?: number): string => units.slice(start, end).join('');
  const parts = marks.flatMap(([start, end], position) => [
    shown(marks[position - 1]?.[1] ?? 0, start),
    <mark key={start}>{shown(start, end)}</mark>,
  ]);
  return [...parts, shown(marks.at(-1)?.[1] ?? 0)];
}
