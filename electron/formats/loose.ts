// Sources are not contracts: a field of an unexpected type counts as absent.
import { isRecord } from '#shared/json';
import type { SourceTime } from './reader';

export type Loose = Record<string, unknown>;

export const asRecord = (value: unknown): Loose => (isRecord(value) ? value : {});
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asRecords = (value: unknown): Loose[] => asList(value).filter(isRecord);
export const asText = (value: unknown): string | undefined =>
  typeof value === 'string' && value ? value : undefined;
export const asTime = (value: unknown): SourceTime => (typeof value === 'number' ? value : asText(value));

/** A type or a role, however it was typed. */
export const asKeyword = (value: unknown): string | undefined =>
  asText(value)?.normalize('NFKC').trim().replace(/\.$/, '').toLowerCase();
