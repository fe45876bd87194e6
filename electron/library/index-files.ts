import type { Chat } from '#shared/chat/schema';
import { forgetChat, forgetFile, putChat, putFile } from '../search/index-writer';
import { type ReadableFile, readChatFile } from './chat-file';
import type { Library } from './library';
import { mergeCopies } from './merge';

/** A chat, and the files that it was read from. There are several when a folder-sync tool made conflict copies. */
export interface StoredChat {
  chat: Chat;
  files: ReadableFile[];
}

/** Reads a chat from the files that the index lists for it. */
export function loadChat(
  library: Library,
  id: string,
  alreadyRead: ReadableFile[] = [],
): StoredChat | undefined {
  const files = library.index
    .pathsOf(id)
    .map((path) => alreadyRead.find((file) => file.path === path) ?? readChatFile(library.root, path))
    .filter((file): file is ReadableFile => file?.chat?.id === id);
  if (files.length === 0) return undefined;
  return { chat: files.map(({ chat }) => chat).reduce(mergeCopies), files };
}

/** Makes the index agree with one file, which may be new, changed, unreadable or gone. Needs the lock. */
export function indexFile(library: Library, path: string): void {
  const { index } = library;
  const previousId = index.chatAt(path);
  const file = readChatFile(library.root, path);
  if (!file) forgetFile(index, path);
  else putFile(index, file, file.chat ? { chat: file.chat.id } : { problem: file.problem });

  for (const id of new Set([previousId, file?.chat?.id])) {
    if (!id) continue;
    const stored = loadChat(library, id, file?.chat ? [file] : []);
    if (stored) putChat(index, stored.chat);
    else forgetChat(index, id);
  }
}
