// Clocks, and what Linux's /proc says about a process and its descendants.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { attempt, sum, sumBy } from 'es-toolkit';
import { bin, type User } from '../support/user';

const TICK_MS = 10;

export const count = (number: number): string => number.toLocaleString('en');

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Takes turns between some ways of doing a thing, so that noise falls on all alike. Gives each one's median. */
export async function medians<Input>(
  inputs: Input[],
  ways: ((input: Input) => Promise<number>)[],
): Promise<number[]> {
  const times = ways.map((): number[] => []);
  for (const input of inputs) for (const [at, way] of ways.entries()) times[at].push(await way(input));
  return times.map((each) => percentile(each, 0.5));
}

/** Empty for a process that has just ended. */
const proc = (path: string): string => attempt(() => readFileSync(`/proc/${path}`, 'utf8'))[1] ?? '';

function familyOf(pid: number): number[] {
  const threads = attempt(() => readdirSync(`/proc/${pid}/task`))[1] ?? [];
  const children = threads.flatMap((thread) => proc(`${pid}/task/${thread}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.map(Number).flatMap(familyOf)];
}

const megabytes = (text: string, field: string): number =>
  Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(text)?.[1] ?? 0) / 1024;

/** Proportional set size, which counts a shared page once. */
export const memoryOf = (pid: number): number =>
  sumBy(familyOf(pid), (each) => megabytes(proc(`${each}/smaps_rollup`), 'Pss'));

/** Of this process alone. */
export const residentMemoryOf = (pid: number): number => megabytes(proc(`${pid}/status`), 'VmRSS');

export const megabytesUnder = (user: User, folder: string): number =>
  sumBy(user.filesUnder(folder), (path) => statSync(path).size) / 2 ** 20;

export const processorTimeOf = (pid: number): number =>
  sumBy(familyOf(pid), (each) => {
    const fields = proc(`${each}/stat`).split(') ').at(-1).split(' ');
    return TICK_MS * sum(fields.slice(11, 13).map(Number));
  });

/** Runs a program to its end. `peak` is the resident memory of its largest process. */
export async function cost(
  user: User,
  [program, ...args]: string[],
): Promise<{ time: number; peak: number; output: string }> {
  const start = performance.now();
  const child = spawn(program, args, {
    env: user.env,
    cwd: user.folder,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let [peak, output, errors] = [0, '', ''];
  child.stdout.on('data', (text) => {
    output += text;
  });
  child.stderr.on('data', (text) => {
    errors += text;
  });
  const watching = setInterval(() => {
    peak = Math.max(peak, ...familyOf(child.pid).map((each) => megabytes(proc(`${each}/status`), 'VmHWM')));
  }, 200);
  const [code] = await once(child, 'close').finally(() => clearInterval(watching));
  if (code !== 0) throw new Error(`${[program, ...args].join(' ')} exited with ${code}: ${errors}`);
  return { time: performance.now() - start, peak, output };
}

export const backscroll = (...args: string[]): string[] => [process.execPath, bin, ...args];

export const timeOf = async (user: User, ...args: string[]): Promise<number> =>
  (await cost(user, backscroll(...args))).time;
