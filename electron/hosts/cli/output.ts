import { throttle } from 'es-toolkit';
import { inert } from '#shared/base/text';
import { agentLabel } from '#shared/chat/agents';
import { dayOf } from '#shared/chat/excerpts';
import type { ChatRow } from '#shared/chat-view';
import type { Problem } from '#shared/import-report';

export function print(text: string): void {
  process.stdout.write(`${inert(text)}\n`);
}

export function warn(text: string): void {
  console.error(inert(text));
}

/** Any failure, even of one file among many, fails the command. */
export function reportFailures(failed: Problem[]): void {
  for (const { source, reason } of failed) warn(`${source}: ${reason}`);
  if (failed.length > 0) process.exitCode = 1;
}

export interface Printing {
  json?: boolean;
}

/** Prints a result as JSON or for a person, as the user chose. */
export function printResult({ json }: Printing, value: unknown, describe: () => string): void {
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  // JSON.stringify leaves the upper control characters as they are.
  const text = json ? JSON.stringify(value, null, 2).replace(/[\x7f-\x9f]/g, escaped) : describe();
  if (text) print(text);
}

export function rowLine({ id, updated, agent, title }: ChatRow): string {
  return [id.slice(0, 8), dayOf(updated), agentLabel(agent).padEnd(11), title]
    .join('  ')
    .replaceAll('\n', ' ');
}

const CLEAR_LINE = '\r\x1b[K';
const ECHO_MS = 500;
const PROGRESS_MS = 100;

/** Runs an import or an export, with Ctrl+C and a line of progress in a terminal. */
export async function runLongJob<Progress, Result>(
  describe: (progress: Progress) => string,
  work: (watch: { signal: AbortSignal; onProgress?: (progress: Progress) => void }) => Promise<Result>,
): Promise<Result> {
  const interruption = new AbortController();
  process.on('SIGINT', function stop() {
    interruption.abort();
    // A second Ctrl+C ends the command at once. But a launcher that passes signals on makes two of the first.
    setTimeout(() => process.off('SIGINT', stop), ECHO_MS).unref();
  });
  const { signal } = interruption;
  if (!process.stderr.isTTY) return work({ signal });

  const show = (progress: Progress): void => void process.stderr.write(CLEAR_LINE + describe(progress));
  const onProgress = throttle(show, PROGRESS_MS, { edges: ['leading'] });
  return work({ signal, onProgress }).finally(() => process.stderr.write(CLEAR_LINE));
}
