import { statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Chat } from '#shared/chat/schema';
import { type ChatRow, rowOf } from '#shared/chat/view';
import { eraseRemnants, forgetChat, forgetFile } from '../search/index-writer';
import { entriesOf, makeFolder, replaceFile, syncFolders } from '../system/files';
import { batchesOf } from './batches';
import { readChatFile } from './chat-file';
import { chatFileText } from './codec';
import { deletedRecordOf, deletedRecordPath } from './deleted';
import { ERASERS } from './erasers';
import { loadChat } from './index-files';
import type { Library } from './library';
import { mergeChat } from './merge';
import { removeUnchanged, writeChanges } from './save';

const ERASE_GROUP_BYTES = 16_000_000;

const trashPath = (id: string): string => `trash/${id}.json`;

/**
 * Moves chats to the Trash. The copy is written before the original goes, so a kill leaves both.
 * With `remember: false`, importing them again brings them back. Returns the ids of those that were there.
 */
export async function deleteChats(
  library: Library,
  ids: string[],
  { remember = true } = {},
): Promise<string[]> {
  const deleted: string[] = [];
  for (const batch of batchesOf([...new Set(ids)])) {
    await library.locked(async () => {
      const folders = ['trash', 'deleted'].map((name) => join(library.root, name));
      await Promise.all(folders.map(makeFolder));
      const stored = batch.flatMap((id) => loadChat(library, id) ?? []);
      const writes = await Promise.allSettled(
        stored.map(async ({ chat }) => {
          const earlier = readChatFile(library.root, trashPath(chat.id))?.chat;
          await replaceFile(
            join(library.root, trashPath(chat.id)),
            chatFileText(earlier ? mergeChat(chat, earlier) : chat),
          );
          if (remember)
            await replaceFile(
              deletedRecordPath(library.root, chat.id),
              JSON.stringify(deletedRecordOf(chat)),
            );
        }),
      );
      for (const write of writes) if (write.status === 'rejected') throw write.reason;
      await syncFolders(folders);
      const files = stored.flatMap((each) => each.files);
      await removeUnchanged(library, files);
      library.index.transaction(() => {
        for (const { path } of files) forgetFile(library.index, path);
        for (const { chat } of stored) forgetChat(library.index, chat.id);
      });
      deleted.push(...stored.map(({ chat }) => chat.id));
    });
  }
  return deleted;
}

export async function restoreChats(library: Library, ids: string[]): Promise<void> {
  for (const batch of batchesOf([...new Set(ids)])) {
    await library.locked(async () => {
      const chats = batch.map((id) => {
        const file = readChatFile(library.root, trashPath(id));
        if (!file?.chat)
          throw new Error(
            file ? `${file.path} is unreadable. ${file.problem}` : `${id} is not in the Trash.`,
          );
        return { ...file.chat, id };
      });
      const outcomes = await writeChanges(
        library,
        chats.map((chat) => ({ id: chat.id, apply: (live) => (live ? mergeChat(live, chat) : chat) })),
      );
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
      await Promise.all(batch.map((id) => rm(deletedRecordPath(library.root, id), { force: true })));
      await Promise.all(batch.map((id) => rm(join(library.root, trashPath(id)))));
    });
  }
}

export function trashedIds({ root }: Library): string[] {
  return entriesOf(join(root, 'trash')).flatMap(
    ({ name }) => /^[0-9a-f]{16}(?=\.json$)/.exec(name)?.[0] ?? [],
  );
}

/** The most recently deleted first. Only the files on the page are read. */
export function listTrash(
  library: Library,
  offset: number,
  limit: number,
): { rows: ChatRow[]; total: number } {
  const all = trashedIds(library)
    .map((id) => ({ id, deleted: statSync(join(library.root, trashPath(id))).mtime }))
    .sort((a, b) => b.deleted.getTime() - a.deleted.getTime());
  const rows = all.slice(offset, offset + limit).map(({ id, deleted }) => {
    const chat = readChatFile(library.root, trashPath(id))?.chat;
    if (chat) return { ...rowOf(chat), id };
    const date = deleted.toISOString();
    return {
      id,
      title: `Unreadable file ${id}.json`,
      date,
      updated: date,
      agent: '',
      project: null,
      messages: 0,
    };
  });
  return { rows, total: all.length };
}

/** Erases what is in the Trash for good, with its attachments, its other traces and its words in the index. */
export async function emptyTrash(library: Library, erasers = ERASERS): Promise<void> {
  await library.locked(async () => {
    // A chat that is also in the list, as after a kill, keeps what belongs to it.
    const ids = trashedIds(library).filter((id) => library.index.pathsOf(id).length === 0);
    for (const chats of readTrashed(library, ids)) {
      for (const erase of erasers) await erase(library, chats);
    }
    for (const id of ids) await rm(join(library.root, 'attachments', id), { recursive: true, force: true });
    await rm(join(library.root, 'trash'), { recursive: true, force: true });
    eraseRemnants(library.index);
  });
}

/** In groups of bounded size, however large the Trash is. */
function* readTrashed({ root }: Library, ids: string[]): Generator<Chat[]> {
  let group: Chat[] = [];
  let bytes = 0;
  for (const id of ids) {
    const chat = readChatFile(root, trashPath(id))?.chat;
    if (!chat) continue;
    group.push({ ...chat, id });
    bytes += statSync(join(root, trashPath(id))).size;
    if (bytes < ERASE_GROUP_BYTES) continue;
    yield group;
    group = [];
    bytes = 0;
  }
  if (group.length > 0) yield group;
}

/** Moves a file that is not a readable chat to the Trash, as it is. */
export async function discardUnreadable(library: Library, path: string): Promise<void> {
  await library.locked(async () => {
    if (!library.index.problemAt(path)) throw new Error(`${path} is not an unreadable file.`);
    await makeFolder(join(library.root, 'trash'));
    await rename(
      join(library.root, path),
      join(library.root, 'trash', `unreadable-${Date.now()}-${basename(path)}`),
    );
    forgetFile(library.index, path);
  });
}
