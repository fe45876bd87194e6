/** 16 hex digits that stand for the given texts. Stored ids depend on this, so it must never change. */
export function hashOf(...parts: string[]): string {
  // Fetched on use: a search from the command line never hashes, and should not pay for loading OpenSSL.
  return process.getBuiltinModule('node:crypto').hash('sha256', parts.join('\0')).slice(0, 16);
}

export function randomId(): string {
  return hashOf(crypto.randomUUID());
}
