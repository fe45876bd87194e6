import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { LiveReply } from '#shared/chat/reply';
import type { Library } from '../library/library';
import { editChat, NoSuchChatError } from '../library/save';
import { entriesOf, isLeftover, writeDurably } from '../system/files';

// A streaming reply is saved here every second, which costs far less than rewriting its chat.
const folderOf = ({ home }: Library): string => join(home.state, 'replies');
const pathOf = (library: Library, { message }: LiveReply): string =>
  join(folderOf(library), `${message.id}.json`);

export function writeCheckpoint(library: Library, reply: LiveReply): Promise<void> {
  return writeDurably(pathOf(library, reply), JSON.stringify(reply));
}

export function removeCheckpoint(library: Library, reply: LiveReply): Promise<void> {
  return rm(pathOf(library, reply), { force: true });
}

/** Attaches the replies that a crash cut short. Only the window's process may call this, and before it streams. */
export async function recoverReplies(library: Library): Promise<void> {
  const failures: unknown[] = [];
  for (const { name } of entriesOf(folderOf(library))) {
    const path = join(folderOf(library), name);
    try {
      if (!isLeftover(name)) await attachReply(library, JSON.parse(await readFile(path, 'utf8')));
      await rm(path);
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}

export async function attachReply(library: Library, { chat, message }: LiveReply): Promise<void> {
  try {
    await editChat(library, chat, [{ type: 'append', message }]);
  } catch (error) {
    // The user deleted the chat, and a reply never creates one.
    if (!(error instanceof NoSuchChatError)) throw error;
  }
}
