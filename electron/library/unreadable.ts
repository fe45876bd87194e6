import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { decoderFor } from '../system/decode-text';
import type { Library } from './library';

const HEAD_BYTES = 4096;

/** The chat that a file seems to hold though it cannot be read: by the id near its start, or in its name. */
export function likelyId(root: string, path: string): string | undefined {
  const [, head] = attempt(() => headOf(join(root, path)));
  const fields = head?.split('"history"')[0] ?? '';
  return /"id"\s*:\s*"([0-9a-f]{16})"/.exec(fields)?.[1] ?? /[0-9a-f]{16}(?=[^/]*$)/.exec(path)?.[0];
}

/** Paths, by the id of the chat that each seems to hold. */
export function unreadableChats({ root, index }: Library): Map<string | undefined, string> {
  const paths = index.unreadableFiles().filter(({ path }) => path.startsWith('chats/'));
  return new Map(paths.map(({ path }) => [likelyId(root, path), path]));
}

export function unreadableError({ index }: Library, path: string): Error {
  return new Error(`${path} is unreadable, so it was left alone. ${index.problemAt(path)}`);
}

function headOf(path: string): string {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.alloc(HEAD_BYTES);
    return decoderFor(bytes.subarray(0, readSync(file, bytes))).decode(bytes);
  } finally {
    closeSync(file);
  }
}
