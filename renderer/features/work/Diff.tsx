import { clsx } from 'clsx';
import type { ReactElement } from 'react';

const HUNK = /^@@(?: -(\d+)(?:,\d+)? \+(\d+))?/;

interface Line {
  sign: string;
  text: string;
  /** In the new file, or for a line that was removed, in the old. Not every agent says. */
  number?: number;
}

function linesOf(diff: string): Line[] {
  let [old, fresh] = [Number.NaN, Number.NaN];
  return diff.split('\n').flatMap((line, position): Line | [] => {
    const hunk = HUNK.exec(line);
    if (hunk) {
      [old, fresh] = [Number(hunk[1]), Number(hunk[2])];
      return position === 0 ? [] : { sign: '', text: '⋯' };
    }
    const sign = /^[-+ ]/.exec(line)?.[0];
    if (!sign) return { sign: '', text: line.replace(/^\\ /, '') };
    const number = sign === '-' ? old : fresh;
    if (sign !== '+') old++;
    if (sign !== '-') fresh++;
    return { sign, text: line.slice(1), number: number || undefined };
  });
}

export function Diff({ diff }: { diff: string }): ReactElement {
  const lines = linesOf(diff);
  const isNumbered = lines.some(({ number }) => number);
  return (
    <div
      dir="ltr"
      className="overflow-hidden rounded-lg border bg-code py-1 font-mono text-xs/5 text-text [font-variant-ligatures:none]"
    >
      {lines.map(({ sign, text, number }, position) => (
        <div
          // biome-ignore lint/suspicious/noArrayIndexKey: a line is known only by its place.
          key={position}
          className={clsx('flex pr-2', {
            'bg-accent/12': sign === '+',
            'bg-danger/10': sign === '-',
            'text-muted': !sign,
          })}
        >
          {isNumbered && <span className="w-10 shrink-0 text-right text-muted select-none">{number}</span>}
          <span className="w-6 shrink-0 text-center select-none">{sign}</span>
          <span className="min-w-0 wrap-anywhere whitespace-pre-wrap">{text || ' '}</span>
        </div>
      ))}
    </div>
  );
}

export function LineCounts({ added, removed }: { added?: number; removed?: number }): ReactElement {
  return (
    <span className="flex shrink-0 gap-1 text-xs tabular-nums empty:hidden">
      {!!added && <span className="text-accent">+{added}</span>}
      {!!removed && <span className="text-danger">−{removed}</span>}
    </span>
  );
}
