// A streaming reply is saved here every second, which costs far less than rewriting its chat.

import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { attempt } from 'es-toolkit';
import { errorCode } from '#shared/base/errors';
import type { Chat } from '#shared/chat/schema';
import { applyEdits, type ChatEdit } from '#shared/chat-edit';
import { type LiveReply, stepEdits } from '#shared/reply';
import { entriesOf, makeFolder, readJson, writeDurably } from '../../system/files';
import { rename, rm } from '../../system/held-files';
import type { Home } from '../../system/home';
import { chatFileText } from '../chats/codec';
import { readChatFile } from '../library/chat-file';
import { amendDeletedRecord, deletedRecordOf, deletedRecordPath } from '../library/deleted';
import type { Library } from '../library/library';
import { editChat } from '../library/save';
import { trashPath } from '../library/trash-files';

export const streamingFolder = (home: Home): string => join(home.state, 'replies');
/** For replies that have ended, and whose chat has not been within reach since. */
export const waitingFolder = (home: Home): string => join(home.state, 'waiting-replies');

export function checkpointsIn(folder: string): string[] {
  return entriesOf(folder).flatMap(({ name }) => (name.endsWith('.json') ? join(folder, name) : []));
}

export async function eraseCheckpoints({ home }: { home: Home }, chats: Chat[]): Promise<void> {
  for (const path of [streamingFolder(home), waitingFolder(home)].flatMap(checkpointsIn)) {
    const [, reply] = attempt((): LiveReply => readJson(path));
    // One that cannot be read could be any chat's.
    if (!reply || chats.some(({ id }) => id === reply.chat)) await rm(path, { force: true });
  }
}

const LONGEST_WAIT_MS = 30 * 86_400_000;

const nameOf = ({ message }: LiveReply): string => `${message.id}.json`;

export function writeCheckpoint({ home }: Library, reply: LiveReply): Promise<void> {
  return writeDurably(join(streamingFolder(home), nameOf(reply)), JSON.stringify(reply));
}

export function removeCheckpoint({ home }: Library, reply: LiveReply): Promise<void> {
  return rm(join(streamingFolder(home), nameOf(reply)), { force: true });
}

/** If its chat's file is away, or in a library that is not the one in use, the reply waits for it to return. */
export async function attachReply(library: Library, reply: LiveReply): Promise<void> {
  if (await place(library, reply, () => stepEdits(reply))) return;
  await writeDurably(join(waitingFolder(library.home), nameOf(reply)), JSON.stringify(reply));
  // It may have returned while there was nothing waiting for it. What fails waits for the next time.
  await attachWaitingReplies(library, [reply.chat]).catch(() => {});
}

/** Attaches the replies that a crash cut short. Only the window's process may call this, and before it streams. */
export async function recoverReplies(library: Library): Promise<void> {
  const waiting = waitingFolder(library.home);
  for (const path of checkpointsIn(streamingFolder(library.home))) {
    await makeFolder(waiting);
    await rename(path, join(waiting, basename(path)));
  }
  await attachWaitingReplies(library);
}

/** To those chats, or to any. */
export async function attachWaitingReplies(library: Library, ids?: string[]): Promise<void> {
  const failures: unknown[] = [];
  for (const path of checkpointsIn(waitingFolder(library.home))) {
    try {
      const reply: LiveReply = JSON.parse(await readFile(path, 'utf8'));
      if (ids && !ids.includes(reply.chat)) continue;
      const isPlaced = await place(library, reply, (chat) => lateEdits(chat, reply));
      if (isPlaced || statSync(path).mtimeMs < Date.now() - LONGEST_WAIT_MS) await rm(path, { force: true });
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}

/** In a chat that has gone on since, the reply becomes a branch and hides nothing. */
function lateEdits({ leaf, messages }: Chat, reply: LiveReply): ChatEdit[] {
  const last = messages.find(({ id }) => id === leaf);
  const hasGoneOn =
    last && last.id !== reply.message.parent && (last.time ?? '') > (reply.message.time ?? '');
  return [...stepEdits(reply), ...(hasGoneOn ? [{ type: 'show-branch' as const, message: last.id }] : [])];
}

/** A reply follows its chat into the Trash, and never creates one. False if this library never had the chat. */
async function place(
  library: Library,
  { chat: id }: LiveReply,
  edits: (chat: Chat) => ChatEdit[],
): Promise<boolean> {
  try {
    await editChat(library, id, edits);
    return true;
  } catch (error) {
    if (errorCode(error) !== 'noSuchChat') throw error;
  }
  return library.locked(async (library) => {
    const record = deletedRecordPath(library, id);
    const file = readChatFile(library, trashPath(id));
    if (!file?.chat) return !file && existsSync(record);
    const chat = applyEdits(file.chat, edits(file.chat));
    // Or sync would take the reply for a reason to bring the chat back.
    await amendDeletedRecord(library, id, deletedRecordOf(chat));
    await writeDurably(join(library.root, file.path), chatFileText(chat), file.stamp);
    return true;
  });
}

export interface Checkpoints {
  write(reply: LiveReply): Promise<void>;
  remove(reply: LiveReply): Promise<void>;
}
