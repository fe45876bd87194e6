import type { ReactNode } from 'react';
import type { Range } from '#shared/search';

/** The signs of bold text and of headings, which fill a model's replies. `**kwargs` and `# a comment` are not. */
const SIGNS = /(?<![\w*/])(\*\*)(?=[\p{L}\p{N}`])[^*\n]*[^\s*/](\*\*)(?![\w*/])|(?<!\S)(#{2,6} )/dgu;

const CODE_SIGNS = /^[ \t]*(?:```|~~~).*\n?|^`|`$/g;
const CLOSING_FENCE = /\n[ \t]*(?:`{3,}|~{3,})\s*$/g;

/** An excerpt, with its matches highlighted and its code monospaced. */
export function Marked({
  text,
  marks,
  code = [],
}: {
  text: string;
  marks: Range[];
  code?: Range[];
}): ReactNode {
  const units = text.split('');
  for (const { indices = [] } of text.matchAll(SIGNS))
    for (const sign of indices.slice(1))
      if (sign && !code.some(([start, end]) => sign[0] >= start && sign[0] < end)) units.fill('', ...sign);
  for (const [start, end] of code)
    for (const signs of [CODE_SIGNS, CLOSING_FENCE])
      for (const { index, 0: sign } of text.slice(start, end).matchAll(signs))
        units.fill('', start + index, start + index + sign.length);

  const shown = (start: number, end: number): string => units.slice(start, end).join('');
  const marked = (from: number, to: number): ReactNode[] =>
    alternate(marks, from, to, shown, (start, end) => <mark key={start}>{shown(start, end)}</mark>);
  return alternate(code, 0, text.length, marked, (start, end) => (
    <code key={start} className="font-mono text-[0.9em]">
      {marked(start, end)}
    </code>
  ));
}

type Draw = (start: number, end: number) => ReactNode;

/** Draws a stretch of text one way outside some ranges, and another way inside them. */
function alternate(ranges: Range[], from: number, to: number, outside: Draw, inside: Draw): ReactNode[] {
  const within = ranges.filter(([start, end]) => start < to && end > from);
  const parts = within.flatMap(([start, end], position) => [
    outside(within[position - 1]?.[1] ?? from, start),
    inside(Math.max(start, from), Math.min(end, to)),
  ]);
  return [...parts, outside(within.at(-1)?.[1] ?? from, to)];
}
