import type { SourceTime } from './reader';

/** As seconds this is the year 5138, and as milliseconds 1973, so no real time is ambiguous. */
const LARGEST_SECONDS = 1e11;

export function isoTime(given: SourceTime): string | undefined {
  if (!given) return undefined;
  const time = /^\d{9,}(\.\d+)?$/.test(String(given)) ? Number(given) : given;
  const date = new Date(typeof time === 'number' && time < LARGEST_SECONDS ? time * 1000 : time);
  return date.getFullYear() >= 1970 && date.getFullYear() <= 9999 ? date.toISOString() : undefined;
}
