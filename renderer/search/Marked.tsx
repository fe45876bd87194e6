import type { ReactNode } from 'react';
import type { Range } from '#shared/search';

export function Marked({ text, marks }: { text: string; marks: Range[] }): ReactNode {
  const parts = marks.flatMap(([start, end], position) => [
    text.slice(marks[position - 1]?.[1] ?? 0, start),
    <mark key={start}>{text.slice(start, end)}</mark>,
  ]);
  return [...parts, text.slice(marks.at(-1)?.[1] ?? 0)];
}
