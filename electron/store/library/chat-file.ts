import { errorMessage } from '#shared/base/errors';
import type { Chat } from '#shared/chat/schema';
import type { StampedFile } from '../../system/files';
import { decodeText } from '../../system/files';
import { hashOf } from '../../system/hash';
import { decodeChat } from '../chats/codec';
import type { LibraryFolder } from './location';
import { readStamped } from './own-files';
import { UNREAD } from './unreadable';

export type ReadableFile = StampedFile & { chat: Chat };
export type ChatFile = ReadableFile | (StampedFile & { chat?: undefined; problem: string });

/** Undefined when there is no such file. A file that cannot be read is a result, not an error. */
export function readChatFile({ root }: LibraryFolder, path: string): ChatFile | undefined {
  let stamp = UNREAD;
  try {
    const file = readStamped({ root }, path);
    if (!file) return undefined;
    stamp = file.stamp;
    return { path, stamp, chat: parseChatFile(path, file.bytes, file.modified) };
  } catch (error) {
    return { path, stamp, problem: errorMessage(error) };
  }
}

export function parseChatFile(path: string, bytes: Uint8Array, modified: string): Chat {
  // Fatal, or the next save would make the replacement characters permanent.
  const value: unknown = JSON.parse(decodeText(bytes, { fatal: true }));
  return decodeChat(value, { id: hashOf('path', path), date: modified });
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
