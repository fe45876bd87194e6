import { asText } from '#shared/base/json';
import type { SourceTime } from './reader';

/** As seconds this is the year 5138, and as milliseconds 1973, so no real time is ambiguous. */
const LARGEST_SECONDS = 1e11;

export function isoTime(given: SourceTime): string | undefined {
  if (!given) return undefined;
  const time = /^\d{9,}(\.\d+)?$/.test(String(given)) ? Number(given) : given;
  const date = new Date(typeof time === 'number' && time < LARGEST_SECONDS ? time * 1000 : time);
  return date.getFullYear() >= 1970 && date.getFullYear() <= 9999 ? date.toISOString() : undefined;
}

/** For a source whose times are UTC even where they do not say so. */
export const inUtc = (time: SourceTime): SourceTime =>
  typeof time === 'string' && /^[\d-]+[T ][\d:.]+$/.test(time) ? `${time}Z` : time;

/** Spreadsheets count days from 1900 or, in old files from a Mac, from 1904. */
export const dateOfSerial = (days: number, isFrom1904 = false): Date =>
  new Date((isFrom1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30)) + Math.round(days * 86_400) * 1000);

/** Sources are not contracts: a field of an unexpected type counts as absent. */
export const asTime = (value: unknown): SourceTime => (typeof value === 'number' ? value : asText(value));

/** A type or a role, however it was typed. */
export const asKeyword = (value: unknown): string | undefined =>
  asText(value)?.normalize('NFKC').trim().replace(/\.$/, '').toLowerCase();
