import type { Role } from '#shared/chat/schema';
import { asText } from '../loose';

const ROLES = new Map<string | undefined, Role>([
  ['user', 'user'],
  ['assistant', 'assistant'],
  ['system', 'system'],
  ['tool', 'tool'],
  ['toolresult', 'tool'],
]);

export const roleOf = (value: unknown): Role | undefined => ROLES.get(asText(value)?.toLowerCase());
export const asNumber = (value: unknown): number | undefined =>
  typeof value === 'number' ? value : undefined;
