// Erases what an agent's chats hold above a level. Each records the level, so no other copy brings more back.

import { stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { isAbove, type Keep, levelOf, withinLevel } from '#shared/chat/actions';
import { CHAT_CHOICES, choose } from '#shared/chat/choices';
import type { Chat } from '#shared/chat/schema';
import { writeDurably } from '../../system/files';
import { keyOfWork, markForErasing } from '../backups/backup-places';
import { eraseWhatIsDue } from '../backups/erase-backups';
import { chatFileText } from '../chats/codec';
import { chatsAbove } from '../index/turns';
import { readChatFile } from '../library/chat-file';
import { eraseRemnants, willEraseRemnants } from '../library/erase';
import type { Library } from '../library/library';
import { reconcile } from '../library/reconcile';
import { changeEach } from '../library/save';
import { filesInTrash } from '../library/trash-files';

const atLevel = (keep: Keep, chat: Chat): Chat =>
  withinLevel(choose(CHAT_CHOICES, chat, { keep }, new Date().toISOString()));

/** Lets a chat that was cut down to a lower level be filled in again. */
export const raisedTo = (keep: Keep | undefined, chat: Chat): Chat =>
  keep && chat.keep && isAbove(keep, chat.keep) ? atLevel(keep, chat) : chat;

/** In the Trash and the daily backups too. Returns how many chats held more. */
export async function trimWork(library: Library, agent: string, keep: Keep): Promise<number> {
  const holdsMore = (chat?: Chat): chat is Chat =>
    chat?.agent === agent && chat.messages.some((message) => isAbove(levelOf(message), keep));
  await reconcile(library);
  const ids = chatsAbove(library.index, agent, keep);
  await markForErasing(
    library,
    ids.map((id) => keyOfWork(id, keep)),
  );
  await willEraseRemnants(library);
  const failures: unknown[] = [];
  for await (const result of changeEach(library, ids, (chat) =>
    holdsMore(chat) ? atLevel(keep, chat) : chat,
  ))
    if (result.status === 'rejected') failures.push(result.reason);

  let trashed = 0;
  for (const path of filesInTrash(library).values()) {
    await library.locked(async (library) => {
      const file = readChatFile(library, path);
      if (!file || !holdsMore(file.chat)) return;
      await markForErasing(library, [keyOfWork(file.chat.id, keep)]);
      const location = join(library.root, path);
      // The Trash is in the order of its files' times.
      const { mtime } = await stat(location);
      await writeDurably(location, chatFileText(atLevel(keep, file.chat)), file.stamp);
      await utimes(location, mtime, mtime);
      trashed++;
    });
  }
  await eraseRemnants(library);
  await eraseWhatIsDue(library.home);
  if (failures.length > 0) throw failures[0];
  return ids.length + trashed;
}
