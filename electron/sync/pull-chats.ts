import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { compact } from 'es-toolkit';
import type { Chat } from '#shared/chat/schema';
import { BATCH_SIZE } from '../library/batches';
import { readChatFile } from '../library/chat-file';
import { chatFileText } from '../library/codec';
import { deletedRecordOf } from '../library/deleted';
import { loadChat } from '../library/index-files';
import { mergeCopies } from '../library/merge';
import { writeChanges } from '../library/save';
import { deleteChats, restoreChats, trashPath } from '../library/trash';
import { stampOf, writeDurably } from '../system/files';
import { attachmentsOf, filesUnder, isChatPath, readOwnFile, recordedId, recordPath } from './paths';
import { covers, mergeRecords } from './records';
import { attempt, chatStamps, isMerged, leave, type Round, readRemote, remoteChat } from './round';

/** With the count of chats, this bounds both memory and the time for which the lock is held. */
const BATCH_BYTES = 2_000_000;

/** What the remote has under one id. */
interface Incoming {
  id: string;
  paths: string[];
  copies: Chat[];
  record?: Buffer;
}

/** Merges in the remote's chats, deletions and restores. */
export async function pullChats(round: Round): Promise<void> {
  await identifyFiles(round);
  const pathsByChat = round.ledger.pathsByChat();
  let batch: Incoming[] = [];
  let size = 0;
  for (const id of unsettledIds(round)) {
    await attempt(round, `Chat ${id}`, async () => {
      const paths = pathsByChat.get(id) ?? [];
      const copies: Chat[] = [];
      for (const path of paths) {
        const bytes = await readRemote(round, path);
        size += bytes?.length ?? 0;
        copies.push(remoteChat(path, bytes));
      }
      batch.push({ id, paths, copies, record: await readRemote(round, recordPath(id)) });
    });
    if (batch.length < BATCH_SIZE && size < BATCH_BYTES) continue;
    await settle(round, batch);
    batch = [];
    size = 0;
  }
  if (batch.length > 0) await settle(round, batch);
}

/** A chat is known by the id inside its file. The name is never used here. */
async function identifyFiles(round: Round): Promise<void> {
  const { ledger, tree } = round;
  for (const path of ledger.chatAt.keys()) if (!tree.has(path)) ledger.see(path, undefined);
  for (const path of tree.keys()) {
    if (isMerged(round, path) || !isChatPath(path)) continue;
    ledger.see(path, undefined);
    await attempt(round, `${path} on the remote`, async () => {
      ledger.chatAt.set(path, remoteChat(path, await readRemote(round, path)).id);
    });
  }
}

function unsettledIds(round: Round): Set<string> {
  const { library, ledger, tree } = round;
  const { root } = library;
  const live = chatStamps(library);
  const ids = new Set<string>();
  for (const [path, id] of ledger.chatAt) if (!isMerged(round, path) || !live.has(id)) ids.add(id);
  for (const path of new Set([...filesUnder(root, 'deleted'), ...ledger.seen.keys(), ...tree.keys()])) {
    const id = recordedId(path);
    if (
      id &&
      (live.has(id) || !isMerged(round, path) || stampOf(join(root, path)) !== ledger.stamps.get(path))
    )
      ids.add(id);
  }
  return ids;
}

async function settle(round: Round, batch: Incoming[]): Promise<void> {
  const { library, result } = round;
  const doomed = new Map<string, Buffer>();
  const kept = await library.locked(async () => {
    const living: Incoming[] = [];
    for (const incoming of batch) {
      await attempt(round, `Chat ${incoming.id}`, async () => {
        const record = await recordDeletion(round, incoming);
        if (!record) return void living.push(incoming);
        if (library.index.pathsOf(incoming.id).length > 0) doomed.set(incoming.id, record);
        markMerged(round, incoming);
        round.ledger.stamps.delete(incoming.id);
      });
    }
    return keep(round, living);
  });

  const trashed = await deleteChats(library, [...doomed.keys()], { remember: false });
  result.received += trashed.length;
  // The lock was free for a moment, in which a reply may have arrived.
  const grown = trashed.filter((id) => {
    const [record, chat] = [doomed.get(id), readChatFile(library.root, trashPath(id))?.chat];
    return record && chat && !covers(record, [chat]);
  });
  await restoreChats(library, grown);

  for (const { incoming, chat } of kept) {
    await attempt(round, `Chat ${incoming.id}`, async () => {
      if (chat) await pullAttachments(round, chat);
      markMerged(round, incoming);
      if (chat) round.ledger.stamps.set(chat.id, '');
    });
  }
}

/** If the chat is to stay deleted, writes its record and returns that. Needs the lock. */
async function recordDeletion(
  round: Round,
  { id, copies, record: theirs }: Incoming,
): Promise<Buffer | undefined> {
  const { library, ledger } = round;
  const path = recordPath(id);
  const ours = readOwnFile(library.root, path)?.bytes;
  const base = ledger.seen.get(path);
  let record = mergeRecords(base, ours, theirs);
  if (!record && !base && ledger.stamps.has(id) && library.index.pathsOf(id).length === 0) {
    // Undoing an import leaves no record, but without one the remote would hand the chat back.
    const undone = readChatFile(library.root, trashPath(id))?.chat;
    record = undone && Buffer.from(JSON.stringify(deletedRecordOf(undone)));
  }
  if (!record || !covers(record, compact([loadChat(library, id)?.chat, ...copies]))) return undefined;
  if (!ours?.equals(record)) await writeDurably(join(library.root, path), record);
  return record;
}

/** Writes the union of each chat's copies, and only then forgets that it was deleted. Needs the lock. */
async function keep(round: Round, living: Incoming[]): Promise<{ incoming: Incoming; chat?: Chat }[]> {
  const { root } = round.library;
  const trashed = living.map(({ id }) => readChatFile(root, trashPath(id))?.chat);
  const changes = living.map(({ id, copies }, at) => ({
    id,
    apply(current: Chat | undefined): Chat | undefined {
      const all = compact([current, trashed[at] && { ...trashed[at], id }, ...copies]);
      const merged = all.length > 0 ? all.reduce(mergeCopies) : undefined;
      return current && merged && chatFileText(merged) === chatFileText(current) ? current : merged;
    },
  }));
  const outcomes = await writeChanges(round.library, changes);
  const kept = [];
  for (const [at, incoming] of living.entries()) {
    const outcome = outcomes[at];
    if (outcome?.status !== 'fulfilled') {
      leave(round, `Chat ${incoming.id}`, outcome?.reason);
      continue;
    }
    await rm(join(root, recordPath(incoming.id)), { force: true });
    if (trashed[at]) await rm(join(root, trashPath(incoming.id)));
    if (outcome.value.after !== outcome.value.before) round.result.received++;
    kept.push({ incoming, chat: outcome.value.after });
  }
  return kept;
}

async function pullAttachments(round: Round, chat: Chat): Promise<void> {
  const { library } = round;
  for (const path of attachmentsOf(chat)) {
    const bytes = existsSync(join(library.root, path)) ? undefined : await readRemote(round, path);
    if (!bytes) continue;
    await library.locked(async () => {
      if (!readOwnFile(library.root, path)) await writeDurably(join(library.root, path), bytes, null);
    });
  }
}

function markMerged({ ledger, tree }: Round, { id, paths }: Incoming): void {
  for (const path of [...paths, recordPath(id)]) ledger.see(path, tree.get(path));
  ledger.stamps.delete(recordPath(id));
}
