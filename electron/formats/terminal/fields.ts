import { mapValues, pickBy } from 'es-toolkit';
import type { Message, Role } from '#shared/chat/schema';
import { asKeyword } from '../reading/times';

const ROLES = new Map<string | undefined, Role>([
  ['user', 'user'],
  ['assistant', 'assistant'],
  ['system', 'system'],
  ['tool', 'tool'],
  ['toolresult', 'tool'],
]);

export const roleOf = (value: unknown): Role | undefined => ROLES.get(asKeyword(value));

/** Someone who edits a file by hand may put a number in quotes. */
export function asNumber(value: unknown): number | undefined {
  const number = typeof value === 'string' && value.trim() ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

/** The counts that are numbers, if any is. */
export function usageOf(counts: Record<'input' | 'output' | 'cached' | 'cost', unknown>): Message['usage'] {
  const known = pickBy(mapValues(counts, asNumber), (count) => count !== undefined);
  return Object.keys(known).length > 0 ? known : undefined;
}
