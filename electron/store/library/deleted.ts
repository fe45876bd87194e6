import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { z } from 'zod';
import { CHAT_CHOICES, choose, timeAfter } from '#shared/chat/choices';
import type { Chat } from '#shared/chat/schema';
import { readJson, writeDurably } from '../../system/files';
import { batchesOf } from './batches';
import type { Eraser, Library, Locked } from './library';
import type { LibraryFolder } from './location';
import { recordPath } from './own-files';
import { isInTrash } from './trash-files';

/** Remembers that the user deleted a chat, so that import, capture and sync do not bring it back. No text. */
export const deletedRecord = z.looseObject({
  time: z.string(),
  messages: z.array(z.string()),
  /** The last message that came from the chat's source. */
  source_leaf: z.string().nullable().catch(null),
  /** So that no other copy of it comes back public. It was marked so, or its project or origin was. */
  private: z.union([z.boolean(), z.literal('inherited')]).optional(),
  /** It has left the Trash for good, and so leaves every computer's. */
  erased: z.boolean().optional(),
  /** Its import was undone, so importing it again brings it back. */
  import_again: z.boolean().optional(),
  /** This computer's cap moved it, which deletes it on no other. */
  capped: z.boolean().optional(),
});
export type DeletedRecord = z.infer<typeof deletedRecord>;

export function deletedRecordPath({ root }: LibraryFolder, id: string): string {
  return join(root, recordPath(id));
}

export function deletedRecordOf(chat: Chat): DeletedRecord {
  return {
    time: timeAfter(new Date().toISOString(), Object.values(chat.set_at ?? {})),
    messages: chat.messages.map(({ id }) => id),
    source_leaf: chat.messages.findLast(({ source_hash }) => source_hash)?.id ?? chat.leaf,
  };
}

/** A damaged one still says that its chat was deleted, but names no messages. */
export function readDeletedRecord({ root }: LibraryFolder, id: string): DeletedRecord | undefined {
  const path = deletedRecordPath({ root }, id);
  if (!existsSync(path)) return undefined;
  const [, record] = attempt(() => deletedRecord.parse(readJson(path)));
  return record ?? { time: '', messages: [], source_leaf: null };
}

/** True from the moment that its erasing begins, before its record says so. */
export const isErased = (library: Library, id: string): boolean =>
  existsSync(deletedRecordPath(library, id)) && !library.index.has(id) && !isInTrash(library, id);

/** A chat with no record is left without one. */
export async function amendDeletedRecord(
  { root }: Locked,
  id: string,
  change: Partial<DeletedRecord>,
): Promise<void> {
  const record = readDeletedRecord({ root }, id);
  const amended = JSON.stringify({ ...record, ...change });
  if (record && amended !== JSON.stringify(record))
    await writeDurably(deletedRecordPath({ root }, id), amended);
}

/** A copy of a deleted chat, at least as private as the chat was when it went. */
export function asPrivateAs(record: DeletedRecord | undefined, chat: Chat): Chat {
  return record?.private && !chat.private ? choose(CHAT_CHOICES, chat, { private: true }, record.time) : chat;
}

export const eraseOnOtherComputers: Eraser = async (library, chats) => {
  for (const batch of batchesOf(chats))
    await Promise.all(batch.map(({ id }) => amendDeletedRecord(library, id, { erased: true })));
};
