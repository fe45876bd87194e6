import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Chat } from '#shared/chat/schema';
import { errorMessage } from '#shared/text';
import { decoderFor } from '../system/decode-text';
import { type Stamp, stampFrom } from '../system/files';
import { hashOf } from '../system/hash';
import { decodeChat } from './codec';

/** `path` is relative to the library, with forward slashes. */
export interface StampedFile {
  path: string;
  stamp: Stamp;
}

export type ReadableFile = StampedFile & { chat: Chat };
export type ChatFile = ReadableFile | (StampedFile & { chat?: undefined; problem: string });

/** Undefined when there is no such file. A file that cannot be read is a result, not an error. */
export function readChatFile(root: string, path: string): ChatFile | undefined {
  // Stamped before reading: if it changes in between, the stamp is the stale one and it is read again.
  const stats = statSync(join(root, path), { throwIfNoEntry: false });
  if (!stats) return undefined;
  const stamp = stampFrom(stats);
  try {
    const bytes = readFileSync(join(root, path));
    // Fatal, or the next save would make the replacement characters permanent.
    const value: unknown = JSON.parse(decoderFor(bytes, { fatal: true }).decode(bytes));
    return {
      path,
      stamp,
      chat: decodeChat(value, { id: hashOf('path', path), date: stats.mtime.toISOString() }),
    };
  } catch (error) {
    return { path, stamp, problem: errorMessage(error) };
  }
}

/** Where a new chat goes. Every part is made safe, since an imported file chooses them. */
export function newChatPath({ date, agent, id }: Chat): string {
  const time = new Date(date).toISOString().slice(0, 16).replace(':', '-');
  const source = agent
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 40);
  return `chats/${time.slice(0, 7)}/${time}_${source}_${id}.json`;
}
