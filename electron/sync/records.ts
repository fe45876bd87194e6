import { union } from 'es-toolkit';
import type { Chat } from '#shared/chat/schema';
import { type DeletedRecord, deletedRecord } from '../library/deleted';
import { blobId } from './repository';
import { textOf } from './round';

function parseRecord(bytes: Buffer): DeletedRecord {
  try {
    return deletedRecord.parse(JSON.parse(textOf(bytes)));
  } catch (cause) {
    throw new Error('Its record of deletion cannot be read.', { cause });
  }
}

/** Restoring a chat removes its record, so a record that one side has removed since `base` is gone. */
export function mergeRecords(base?: string, ours?: Buffer, theirs?: Buffer): Buffer | undefined {
  const [ourBlob, theirBlob] = [ours, theirs].map((bytes) => bytes && blobId(bytes));
  if (theirBlob === base || theirBlob === ourBlob) return ours;
  if (ourBlob === base) return theirs;
  if (!ours || !theirs) return ours ?? theirs;
  const [a, b] = [parseRecord(ours), parseRecord(theirs)];
  const later = a.time > b.time ? a : b;
  return Buffer.from(JSON.stringify({ ...later, messages: union(b.messages, a.messages) }));
}

/** Whether the user had all of these messages before them when they deleted the chat. */
export function covers(record: Buffer, copies: Chat[]): boolean {
  const deleted = new Set(parseRecord(record).messages);
  return copies.every(({ messages }) => messages.every(({ id }) => deleted.has(id)));
}
