import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { z } from 'zod';
import type { Chat } from '#shared/chat/schema';

/** Remembers that the user deleted a chat, so that import, capture and sync do not bring it back. No text. */
export const deletedRecord = z.looseObject({
  time: z.string(),
  messages: z.array(z.string()),
  /** The last message that came from the chat's source. */
  source_leaf: z.string().nullable().catch(null),
});
export type DeletedRecord = z.infer<typeof deletedRecord>;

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

/** A damaged one still says that its chat was deleted, but names no messages. */
export function readDeletedRecord(root: string, id: string): DeletedRecord | undefined {
  const path = deletedRecordPath(root, id);
  if (!existsSync(path)) return undefined;
  const [, record] = attempt(() => deletedRecord.parse(JSON.parse(readFileSync(path, 'utf8').trim())));
  return record ?? { time: '', messages: [], source_leaf: null };
}
