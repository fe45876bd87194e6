import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, partition } from 'es-toolkit';
import { allEnded } from '#shared/base/async';
import { errorMessage } from '#shared/base/errors';
import { plural } from '#shared/base/text';
import type { Chat } from '#shared/chat/schema';
import { makeFolder, removeDurably, replaceFile, syncFolders } from '../../system/files';
import { chatFileText } from '../chats/codec';
import { mergeChat } from '../chats/merge';
import { forgetChat, forgetFile } from '../index/index-writer';
import { batchesOf } from '../library/batches';
import { readChatFile } from '../library/chat-file';
import {
  asPrivateAs,
  type DeletedRecord,
  deletedRecordOf,
  deletedRecordPath,
  readDeletedRecord,
} from '../library/deleted';
import { loadChat } from '../library/index-files';
import type { Library, Locked } from '../library/library';
import { removeUnchanged } from '../library/own-files';
import { reconcile } from '../library/reconcile';
import { writeChanges } from '../library/save';
import { filesInTrash, isInTrash, putBack, setAside, trashPath } from '../library/trash-files';
import { likelyId, UNREAD } from '../library/unreadable';
import { privacyOf } from '../privacy/privacy';

/**
 * Moves chats to the Trash. The copy is written before the original goes, so a kill leaves both.
 * `why` goes into each one's record, and is null where sync has brought the record already.
 * Returns the ids of those that were there.
 */
export async function deleteChats(
  library: Library,
  ids: string[],
  why: Pick<DeletedRecord, 'import_again' | 'capped'> | null = {},
): Promise<string[]> {
  const deleted: string[] = [];
  // The index may still be filling.
  if (ids.some((id) => !library.index.has(id))) await reconcile(library);
  for (const batch of batchesOf([...new Set(ids)])) {
    await library.locked(async (library) => {
      const folders = ['trash', 'deleted'].map((name) => join(library.root, name));
      await Promise.all(folders.map(makeFolder));
      const stored = batch.flatMap((id) => loadChat(library, id) ?? []);
      // Before any record is written, since each makes it be worked out anew.
      const privacy = privacyOfEach(
        library,
        stored.map(({ chat }) => chat),
      );
      await allEnded(
        stored.map(async ({ chat }, at) => {
          const earlier = readChatFile(library, trashPath(chat.id));
          if (earlier && !earlier.chat) await setAside(library, earlier.path);
          await replaceFile(
            join(library.root, trashPath(chat.id)),
            chatFileText(earlier?.chat ? mergeChat(chat, earlier.chat) : chat),
          );
          if (!why) return;
          const record: DeletedRecord = {
            ...deletedRecordOf(chat),
            ...why,
            private: privacy[at],
          };
          await replaceFile(deletedRecordPath(library, chat.id), JSON.stringify(record));
        }),
      );

      await syncFolders(folders);
      const files = stored.flatMap((each) => each.files);
      await removeUnchanged(library, files);
      library.index.transaction(() => {
        for (const { path } of files) forgetFile(library.index, path);
        for (const { chat } of stored) forgetChat(library.index, chat.id, true);
      });
      const moved = stored.map(({ chat }) => chat.id);
      deleted.push(...moved);
      if (moved.length > 0) library.announce({ type: 'chats', ids: moved });
    });
  }
  return deleted;
}

function privacyOfEach(library: Library, chats: Chat[]): DeletedRecord['private'][] {
  const [cannotTell, privacy] = attempt(() => privacyOf(library));
  const inherits = (id: string): unknown => cannotTell || privacy?.coversChat(id);
  return chats.map((chat) => (chat.private ? true : inherits(chat.id) ? 'inherited' : undefined));
}

/** One that is back already is passed over, and one that cannot come back stops no other. */
export async function restoreChats(library: Library, ids: string[]): Promise<void> {
  const failures: string[] = [];
  const unread: string[] = [];
  const paths = ids.every((id) => isInTrash(library, id)) ? new Map<string, string>() : filesInTrash(library);
  // Each other file is alone in its batch, since it may hold the same chat as another.
  const [usual, others] = partition(
    [...new Set(ids)],
    (id) => !paths.has(id) || paths.get(id) === trashPath(id),
  );
  for (const batch of [...batchesOf(usual), ...others.map((id) => [id])]) {
    await library.locked(async (library) => {
      const chats: Chat[] = [];
      const sources: string[] = [];
      for (const listed of batch) {
        const path = paths.get(listed) ?? trashPath(listed);
        const file = readChatFile(library, path);
        if (file?.chat) {
          const id = path === trashPath(listed) ? listed : file.chat.id;
          // Another computer may have marked it before deleting it. What it inherited, it inherits again.
          const record = readDeletedRecord(library, id);
          chats.push(asPrivateAs(record?.private === true ? record : undefined, { ...file.chat, id }));
          sources.push(path);
        } else if (file?.stamp === UNREAD && path === trashPath(listed))
          failures.push(`${path} is unreadable. ${file.problem}`);
        else if (lstatSync(join(library.root, path), { throwIfNoEntry: false }))
          unread.push(await restoreAsItIs(library, path));
        else if (!library.index.has(listed)) failures.push(`${listed} is not in the Trash.`);
      }
      const outcomes = await writeChanges(
        library,
        chats.map((chat) => ({ id: chat.id, apply: (live) => (live ? mergeChat(live, chat) : chat) })),
      );
      for (const outcome of outcomes)
        if (outcome.status === 'rejected') failures.push(errorMessage(outcome.reason));
      const isBack = (_: unknown, at: number): boolean => outcomes[at]?.status === 'fulfilled';
      await removeDurably(chats.filter(isBack).map(({ id }) => deletedRecordPath(library, id)));
      await removeDurably(sources.filter(isBack).map((path) => join(library.root, path)));
    });
  }
  if (unread.length > 0) await reconcile(library, { only: unread });
  if (ids.length > 0) library.announce({ type: 'lists' });
  if (failures.length === 0) return;
  throw new Error(
    ids.length === 1
      ? failures[0]
      : `${plural(failures.length, 'chat')} could not be restored. ${failures[0]}`,
  );
}

/** What cannot be read goes back among the chats, where it is listed as unreadable and can be mended. */
async function restoreAsItIs(library: Locked, path: string): Promise<string> {
  const id = likelyId(library, path);
  const to = await putBack(library, path);
  if (id && !isInTrash(library, id)) await removeDurably([deletedRecordPath(library, id)]);
  return to;
}

export const trashedIds = (library: Library): string[] => [...filesInTrash(library).keys()];
