// An error is known by its code, which it keeps from thread to thread, and is put into words here.
import { ERROR_WORDS } from './error-words';

const FULL = 'The disk is full. Free some space on it.';
const READ_ONLY = 'The disk is read-only. Make it writable.';
const FORBIDDEN = 'Backscroll is not allowed to use a file or folder. Check its permissions.';

/** For the system's errors whose own words would not help. A number is SQLite's. */
const ADVICE = new Map<unknown, string>([
  ...Object.entries({ ENOSPC: FULL, EDQUOT: FULL, EROFS: READ_ONLY, EACCES: FORBIDDEN, EPERM: FORBIDDEN }),
  [13, FULL],
  [8, READ_ONLY],
]);

type Code = keyof typeof ERROR_WORDS;
type NamesIn<Words> = Words extends `${string}{${infer Name}}${infer Rest}`
  ? (Name extends `"${string}` ? never : Name) | NamesIn<Rest>
  : never;
type Params<Names extends string> = [Names] extends [never]
  ? [params?: ErrorOptions]
  : [params: Record<Names, unknown> & ErrorOptions];

/** One of Backscroll's own errors. The compiler checks that it gets the parameters that its words name. */
export function coded<Own extends Code>(
  code: Own,
  ...[given]: Params<NamesIn<(typeof ERROR_WORDS)[Own]>>
): Error {
  const { cause, ...params }: Record<string, unknown> = { ...given };
  const words = ERROR_WORDS[code].replace(/\{(\w+)\}/g, (_, name) => String(params[name]));
  return Object.assign(new Error(words, cause ? { cause } : {}), { code, params });
}

/** The fields of an error that say what happened. */
interface Facts {
  name: string;
  message: string;
  stack?: string;
  code?: string;
  /** SQLite's own code. */
  errcode?: number;
  path?: string;
  params?: Record<string, unknown>;
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

export function errorMessage(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { code, errcode, path, message }: Facts = error;
  const advice = ADVICE.get(errcode === undefined ? code : errcode & 0xff);
  if (!advice) return message;
  // The name of a temporary file would tell the user nothing.
  return path ? `${advice} (${path.replace(/[\\/]\.[\w-]+\.backscroll\.tmp$/, '')})` : advice;
}

/** Sending an error to another thread would keep only its message. */
export function packError(error: unknown): Facts {
  const { name, message, stack, code, errcode, path, params }: Facts =
    error instanceof Error ? error : new Error(String(error));
  return { name, message, stack, ...(code && { code }), errcode, path, params };
}

export const unpackError = (facts: Facts): Error => Object.assign(new Error(), facts);
