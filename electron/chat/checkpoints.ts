import { existsSync, statSync } from 'node:fs';
import { readFile, rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { applyEdit, type ChatEdit } from '#shared/chat/edit';
import { type LiveReply, stepEdits } from '#shared/chat/reply';
import type { Chat } from '#shared/chat/schema';
import { readChatFile } from '../library/chat-file';
import { chatFileText } from '../library/codec';
import { amendDeletedRecord, deletedRecordOf, deletedRecordPath } from '../library/deleted';
import type { Library } from '../library/library';
import { editChat, NoSuchChatError } from '../library/save';
import { trashPath } from '../library/trash';
import { makeFolder, writeDurably } from '../system/files';
import { checkpointsIn, streamingFolder, waitingFolder } from './checkpoint-files';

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
    if (!(error instanceof NoSuchChatError)) throw error;
  }
  return library.locked(async () => {
    const record = deletedRecordPath(library.root, id);
    const file = readChatFile(library.root, trashPath(id));
    if (!file?.chat) return !file && existsSync(record);
    const now = new Date().toISOString();
    const chat = edits(file.chat).reduce((each, edit) => applyEdit(each, edit, now), file.chat);
    // Or sync would take the reply for a reason to bring the chat back.
    await amendDeletedRecord(library.root, id, deletedRecordOf(chat));
    await writeDurably(join(library.root, file.path), chatFileText(chat), file.stamp);
    return true;
  });
}
