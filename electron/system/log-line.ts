import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ERROR_WORDS } from '#shared/base/error-words';
import { errorCode } from '#shared/base/errors';

const MOST_FRAMES = 8;

/**
 * An error for the log: its kind, its code, and where in the program it arose. Never its message, which can
 * quote a chat, a file or a provider's answer with a key in it.
 */
export function describeForLog(error: unknown): string {
  if (!(error instanceof Error)) return `a thrown ${typeof error}`;
  const given = errorCode(error) ?? '';
  const code = (Object.hasOwn(ERROR_WORDS, given) || /^[A-Z][A-Z_]{1,40}$/.test(given)) && given;
  const status = 'statusCode' in error && typeof error.statusCode === 'number' ? error.statusCode : undefined;
  const kind = error.name.match(/^\w{0,40}Error$/)?.[0] ?? 'Error';
  return [kind, code, status, ...placesIn(error)].filter(Boolean).join(' ');
}

/** A stack begins with the message, which may look like one, so only the program's own files are named. */
function placesIn({ stack = '' }: Error): string[] {
  const places = stack.matchAll(/[/\\]([\w.-]{1,80}\.[jt]s)(:\d{1,7}:\d{1,7})\)?$/gm);
  return [...places]
    .filter(([, file = '']) => existsSync(join(import.meta.dirname, file)))
    .slice(0, MOST_FRAMES)
    .map(([, file, line]) => `at ${file}${line}`);
}
