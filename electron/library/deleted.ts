import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Chat } from '#shared/chat/schema';

/** Remembers that the user deleted a chat, so that import, capture and sync do not bring it back. No text. */
export interface DeletedRecord {
  time: string;
  messages: string[];
  /** The last message that came from the chat's source. */
  source_leaf: string | null;
}

export function deletedRecordPath(root: string, id: string): string {
  return join(root, 'deleted', `${id}.json`);
}

export function deletedRecordOf(chat: Chat): DeletedRecord {
  return {
    time: new Date().toISOString(),
    messages: chat.messages.map(({ id }) => id),
    source_leaf: chat.messages.findLast(({ source_hash }) => source_hash)?.id ?? chat.leaf,
  };
}

export function readDeletedRecord(root: string, id: string): DeletedRecord | undefined {
  const path = deletedRecordPath(root, id);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}
