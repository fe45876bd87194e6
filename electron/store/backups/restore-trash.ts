// What a restore does where a backup and the library disagree on whether a chat is deleted.

import { existsSync } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { coded } from '#shared/base/errors';
import type { Chat } from '#shared/chat/schema';
import { writeDurably } from '../../system/files';
import { rm } from '../../system/held-files';
import { chatFileText } from '../chats/codec';
import { mergeChat } from '../chats/merge';
import { readChatFile } from '../library/chat-file';
import {
  amendDeletedRecord,
  asPrivateAs,
  deletedRecord,
  deletedRecordPath,
  readDeletedRecord,
} from '../library/deleted';
import type { Library } from '../library/library';
import { createChat, writeOne } from '../library/save';
import { trashPath } from '../library/trash-files';
import { restoreChats, trashedIds } from '../trash/trash';

/** Lets a backup's chats back in, though they were deleted since. Returns how many left the Trash. */
export async function undelete(library: Library, ids: string[]): Promise<number> {
  const trashed = new Set(trashedIds(library));
  const restorable = ids.filter((id) => trashed.has(id) && readChatFile(library, trashPath(id))?.chat);
  await restoreChats(library, restorable);
  // The record of an erased chat stays until the chat is back, since it says whether that was private.
  for (const id of ids.filter((each) => existsSync(deletedRecordPath(library, each))))
    await library.locked((library) => amendDeletedRecord(library, id, { import_again: true }));
  return restorable.length;
}

/** Does for a chat with no messages what an import does for the rest. It is not counted. */
export async function restoreEmptyChat(library: Library, chat: Chat): Promise<0> {
  const record = readDeletedRecord(library, chat.id);
  if (record && !record.import_again) return 0;
  await createChat(library, asPrivateAs(record, chat));
  await library.locked((library) => rm(deletedRecordPath(library, chat.id), { force: true }));
  return 0;
}

/** Returns 1 if the Trash gained a chat. */
export function restoreTrashed(library: Library, chat: Chat, deletedAt: Date): Promise<number> {
  return library.locked(async (library) => {
    if (library.index.has(chat.id)) {
      await writeOne(library, { id: chat.id, apply: (live) => live && mergeChat(live, chat) });
      return 0;
    }
    const path = trashPath(chat.id);
    const here = readChatFile(library, path);
    if (here && !here.chat) throw coded('leftUnreadable', { path, reason: here.problem });
    const merged = here ? mergeChat(here.chat, chat) : asPrivateAs(readDeletedRecord(library, chat.id), chat);
    if (merged !== here?.chat)
      await writeDurably(join(library.root, path), chatFileText(merged), here?.stamp ?? null);
    if (here) return 0;
    await amendDeletedRecord(library, chat.id, { erased: undefined });
    // The Trash is in the order of its files' times.
    await utimes(join(library.root, path), deletedAt, deletedAt);
    return 1;
  });
}

/** Returns 1 if the record is new. */
export function restoreDeletion(library: Library, id: string, record: unknown): Promise<number> {
  if (!deletedRecord.safeParse(record).success) throw coded('backupRecordDamaged', { id });
  return library.locked(async (library) => {
    const path = deletedRecordPath(library, id);
    if (library.index.has(id) || existsSync(path)) return 0;
    await writeDurably(path, JSON.stringify(record), null);
    return 1;
  });
}
