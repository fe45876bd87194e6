import { attempt } from 'es-toolkit';
import { errorMessage } from '#shared/base/errors';
import type { Chat } from '#shared/chat/schema';
import { mergeCopies } from '../chats/merge';
import { forgetChat, forgetFile, putChat, putFile } from '../index/index-writer';
import { type ReadableFile, readChatFile } from './chat-file';
import type { Library } from './library';
import { noteFailure, UNREAD, unreadableError, whyOutOfReach } from './unreadable';

/** A chat, and the files that it was read from. There are several when a folder-sync tool made conflict copies. */
export interface StoredChat {
  chat: Chat;
  files: ReadableFile[];
}

/** Reads a chat from the files that the index lists for it. Throws if one is there but out of reach. */
export function loadChat(
  library: Library,
  id: string,
  alreadyRead: ReadableFile[] = [],
): StoredChat | undefined {
  const files = library.index.pathsOf(id).flatMap((path): ReadableFile[] => {
    const file = alreadyRead.find((each) => each.path === path) ?? readChatFile(library, path);
    if (file?.chat) return file.chat.id === id ? [file] : [];
    const failure = file?.stamp === UNREAD ? file.problem : !file && whyOutOfReach(library, path);
    if (failure) throw unreadableError(library, path, failure);
    return [];
  });
  if (files.length === 0) return undefined;
  return { chat: files.map(({ chat }) => chat).reduce(mergeCopies), files };
}

/** Makes the index agree with one file, which may be new, changed, unreadable or gone. Needs the lock. */
export function indexFile(library: Library, path: string): void {
  const { index } = library;
  const previousId = index.chatAt(path);
  const file = readChatFile(library, path);
  if (file && !file.chat && file.stamp === UNREAD) {
    noteFailure(library, path, file.problem);
    return;
  }
  if (!file) forgetFile(index, path);
  else putFile(index, file, file.chat ? { chat: file.chat.id } : { problem: file.problem });

  for (const id of new Set([previousId, file?.chat?.id])) {
    if (!id) continue;
    const [error, stored] = attempt(() => loadChat(library, id, file?.chat ? [file] : []));
    // Another copy of it is out of reach.
    if (error) for (const each of index.pathsOf(id)) noteFailure(library, each, errorMessage(error));
    else if (stored) putChat(index, stored.chat);
    else forgetChat(index, id);
  }
}
