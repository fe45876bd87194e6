import { maxBy } from 'es-toolkit';
import type { Range } from '#shared/search';

export interface Excerpt {
  text: string;
  marks: Range[];
  /** Where it is code, which an excerpt that starts within a block could not tell. */
  code?: Range[];
}

/** A fenced block, closed or not, or a span in backticks. */
const CODE =
  /^[ \t]{0,12}(`{3,12}(?!.*`)|~{3,12})[\s\S]*?(?:^[ \t]{0,12}\1[`~]*[ \t\r]*$|(?![\s\S]))|`[^`\n]+`/gm;

/** Part of a text, starting a little before an offset and at the start of a word, with its marks. */
export function excerptOf(text: string, marks: Range[], at: number, lead: number, length: number): Excerpt {
  const from = at > lead ? at - lead + (/^\S*\s+/.exec(text.slice(at - lead, at))?.[0].length ?? 0) : 0;
  const to = Math.min(text.length, at + length);
  const before = from > 0 ? '…' : '';
  const shifted = (offset: number): number => Math.min(offset, to) - from + before.length;
  const code = [...text.slice(0, to).matchAll(CODE)].flatMap(({ index, 0: { length } }): Range[] =>
    index + length > from ? [[shifted(Math.max(index, from)), shifted(index + length)]] : [],
  );
  return {
    ...(code.length > 0 && { code }),
    text: (before + text.slice(from, to) + (to < text.length ? '…' : '')).toWellFormed(),
    marks: marks
      .filter(([start]) => start >= from && start < to)
      .map(([start, end]) => [shifted(start), shifted(end)]),
  };
}

/** Where the most of a query is in view: the start of the mark that has the most different marks soon after it. */
export function bestOffset(text: string, marks: Range[]): number {
  const worth = ([start, end]: Range, at: number): number => {
    const near = marks.slice(at, at + 8).filter((other) => other[0] < start + 100);
    return (
      end - start + [...new Set(near.map((other) => text.slice(...other).toLowerCase()))].join('').length
    );
  };
  return (
    maxBy(
      marks.map((mark, at) => ({ start: mark[0], worth: worth(mark, at) })),
      (each) => each.worth,
    )?.start ?? 0
  );
}

/** One line around the best match. */
export function snippetOf(text: string, marks: Range[]): Excerpt {
  const excerpt = excerptOf(text, marks, bestOffset(text, marks), 40, 180);
  const oneLine = (part: string): string => part.replace(/\s+/g, ' ').trimStart();
  const moved = (offset: number): number => oneLine(excerpt.text.slice(0, offset)).length;
  return {
    text: oneLine(excerpt.text).trimEnd(),
    marks: excerpt.marks.map(([start, end]) => [moved(start), moved(end)]),
  };
}
