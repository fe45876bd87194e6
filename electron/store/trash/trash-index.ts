// The Trash is searched as the library is, through an index of its own. That is in memory alone, so a deleted
// chat's words are written nowhere else, and no search of the library can reach them.
import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Chat } from '#shared/chat/schema';
import type { ChatRow } from '#shared/chat-view';
import type { ChatFilter } from '#shared/search';
import { type Stamp, stampFrom } from '../../system/files';
import { IN_MEMORY } from '../../system/sqlite';
import { newChat } from '../chats/new-chat';
import { ChatIndex } from '../index/chat-index';
import { entryOf, forgetChat, putEntry } from '../index/index-writer';
import { listChats } from '../index/list';
import { readChatFile } from '../library/chat-file';
import type { Library } from '../library/library';
import { filesInTrash, formerPath } from '../library/trash-files';
import { UNREAD } from '../library/unreadable';

export class TrashIndex {
  private readonly index = new ChatIndex(IN_MEMORY);
  private readonly held = new Map<string, { stamp: Stamp; hasText: boolean }>();

  /** Reads only the files that have changed. Indexing text is most of the work, so that waits until it is needed. */
  current(library: Library, needsText: (id: string) => boolean = () => false): ChatIndex {
    const { index, held } = this;
    const files = filesInTrash(library);
    const changes: typeof held = new Map();
    const gone = [...held.keys()].filter((id) => !files.has(id));
    index.transaction(() => {
      for (const [id, path] of files) {
        const stats = lstatSync(join(library.root, path), { throwIfNoEntry: false });
        if (!stats) {
          gone.push(id);
          continue;
        }
        const [stamp, hasText, last] = [stampFrom(stats), needsText(id), held.get(id)];
        if (last?.stamp === stamp && (last.hasText || !hasText)) continue;
        const file = readChatFile(library, path);
        const deleted = stats.mtime.toISOString();
        const entry = entryOf({ ...(file?.chat ?? standIn(path, deleted)), id });
        putEntry(index, hasText ? entry : { ...entry, passages: [] });
        index.run('UPDATE chats SET deleted = ? WHERE id = ?', deleted, id);
        changes.set(id, { stamp: file?.stamp === UNREAD ? UNREAD : stamp, hasText });
      }
      for (const id of gone) forgetChat(index, id);
    });
    for (const id of gone) held.delete(id);
    for (const [id, now] of changes) held.set(id, now);
    return index;
  }
}

function standIn(path: string, date: string): Chat {
  return { ...newChat(`Unreadable file ${basename(formerPath(path))}`), date, updated: date, agent: '' };
}

/** The most recently deleted first. A negative limit lists all. */
export function listTrash(library: Library, filter: ChatFilter = {}, limit = -1): ChatRow[] {
  return listChats(new TrashIndex().current(library), filter, 0, limit, 'deleted');
}
