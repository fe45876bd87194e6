import { hash } from 'node:crypto';
/** 16 hex digits that stand for the given texts. Stored ids depend on this, so it must never change. */
export function hashOf(...parts: string[]): string {
  return hash('sha256', parts.join('\0')).slice(0, 16);
}

export function randomId(): string {
  return hashOf(crypto.randomUUID());
}
