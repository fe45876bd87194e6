// Collects each benchmark's rows, and prints them as one Markdown table.
import { cpus, release, totalmem, type } from 'node:os';
import { test } from '@playwright/test';
import type { Reporter, TestCase, TestResult } from '@playwright/test/reporter';

export type Target = { atMost: number } | { atLeast: number };

const figure = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });

export const shown = (value: number, unit: string): string =>
  unit === 'ms' && value >= 1000
    ? `${figure(value / 1000)} s`
    : `${figure(value)}${unit === '%' ? '' : ' '}${unit}`;

function verdict(value: number, unit: string, target?: Target): string[] {
  if (!target) return ['', ''];
  const [words, bound, isMet] =
    'atMost' in target
      ? ['at most', target.atMost, value <= target.atMost]
      : ['at least', target.atLeast, value >= target.atLeast];
  return [`${words} ${unit === '×' ? `${bound}×` : shown(bound, unit)}`, isMet ? 'yes' : '**no**'];
}

const lineOf = (cells: string[]): string => `| ${cells.join(' | ')} |`;

function addRow(cells: string[]): void {
  test.info().annotations.push({ type: 'row', description: lineOf(cells) });
}

export function record(work: string, value: number, unit: string, target?: Target): void {
  addRow([work, shown(value, unit), '', '', ...verdict(value, unit, target)]);
}

/** A target of "at least" is how many times as fast, and one of "at most" how many times the cost. */
export function compare(
  work: string,
  value: number,
  unit: string,
  [name, other]: [string, number | undefined],
  target?: Target,
): void {
  if (other === undefined) {
    record(work, value, unit);
    return;
  }
  const isSpeed = target && 'atLeast' in target;
  const ratio = isSpeed ? other / value : value / other;
  const times = `${ratio.toFixed(2)}×${isSpeed ? ' as fast' : ''}`;
  addRow([work, shown(value, unit), `${name}: ${shown(other, unit)}`, times, ...verdict(ratio, '×', target)]);
}

/** Times, by the name of the work, with how many times as long each may take at ten times the size. */
export type Times = Record<string, [time: number, mayGrow: number]>;

/** For work that follows what is shown or changed, and for work that has to go through everything. */
export const [FLAT, LINEAR] = [2, 12];

/** Does the same work at a tenth of a size and at that size, and compares them. */
export async function againstATenth(
  size: number,
  things: string,
  timesAt: (size: number) => Promise<Times>,
): Promise<void> {
  const less = await timesAt(size / 10);
  for (const [work, [time, atMost]] of Object.entries(await timesAt(size)))
    compare(`${work}, ${size.toLocaleString('en')} ${things}`, time, 'ms', ['a tenth', less[work][0]], {
      atMost,
    });
}

export default class Table implements Reporter {
  private readonly rows: string[] = [];

  onTestEnd({ title }: TestCase, { annotations, duration, errors }: TestResult): void {
    this.rows.push(...annotations.flatMap(({ type, description }) => (type === 'row' && description) || []));
    console.error(`${title}: ${errors.length > 0 ? 'failed' : 'done'} in ${shown(duration, 'ms')}`);
    if (errors.length > 0) this.rows.push(lineOf([title, '**did not finish**', '', '', '', '']));
    for (const error of errors) this.onError(error);
  }

  onError({ stack, message }: { stack?: string; message?: string }): void {
    console.error(stack ?? message);
  }

  onEnd(): void {
    const memory = Math.round(totalmem() / 2 ** 30);
    console.log(`\n${cpus().length} cores of ${cpus()[0]?.model}, ${memory} GB, ${type()} ${release()}.\n`);
    const head = ['Work', 'Backscroll', 'Compared with', 'Ratio', 'Target', 'Met'];
    console.log([lineOf(head), lineOf(head.map(() => '---')), ...this.rows].join('\n'));
  }
}
