import { isEqual, union } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { CHAT_CHOICES, choicesDiffer, timeOf } from '#shared/chat/choices';
import type { Chat } from '#shared/chat/schema';
import { type DeletedRecord, deletedRecord } from '../../store/library/deleted';
import { blobId } from './repository';
import { textOf } from './round';

export function parseRecord(bytes: Buffer): DeletedRecord {
  try {
    return deletedRecord.parse(JSON.parse(textOf(bytes)));
  } catch (cause) {
    throw coded('deletionRecordDamaged', { cause });
  }
}

/** Restoring a chat removes its record, so a record that one side has removed since `base` is gone. */
export function mergeRecords(base?: string, ours?: Buffer, theirs?: Buffer): Buffer | undefined {
  const [ourBlob, theirBlob] = [ours, theirs].map((bytes) => bytes && blobId(bytes));
  if (theirBlob === base || theirBlob === ourBlob) return ours;
  if (ourBlob === base) return theirs;
  if (!ours || !theirs) return undefined;
  const [a, b] = [parseRecord(ours), parseRecord(theirs)];
  const [earlier, later] = a.time > b.time ? [b, a] : [a, b];
  const import_again = a.import_again && b.import_again;
  return Buffer.from(
    JSON.stringify({ ...earlier, ...later, import_again, messages: union(b.messages, a.messages) }),
  );
}

/**
 * Whether the user had all that is in this copy before them when they deleted the chat. `base` is the last
 * version that this computer shared with the others.
 */
export function covers(record: DeletedRecord, copy: Chat, base?: Chat): boolean {
  const known = new Set([...record.messages, ...(base?.messages.map(({ id }) => id) ?? [])]);
  if (!copy.messages.every(({ id }) => known.has(id))) return false;
  if (!base) return Object.values(copy.set_at ?? {}).every((time) => timeOf(time) <= timeOf(record.time));
  const messages = new Map(copy.messages.map((message) => [message.id, message]));
  return (
    // Looking at another version changes nothing that would be missed.
    !choicesDiffer(CHAT_CHOICES, { ...copy, leaf: base.leaf }, base) &&
    isEqual(copy.summaries, base.summaries) &&
    base.messages.every((message) => isEqual(messages.get(message.id), message))
  );
}
