import { compact } from 'es-toolkit';
import { isAbove } from '#shared/chat/actions';
import type { Chat } from '#shared/chat/schema';
import { keyOfWork, markForErasing } from '../../store/backups/backup-places';
import { chatFileText } from '../../store/chats/codec';
import { mergeChat, mergeCopies, mergeSince } from '../../store/chats/merge';
import { withHandChoices, withHandEdits } from '../../store/chats/revise';
import { BATCH_SIZE } from '../../store/library/batches';
import { readChatFile } from '../../store/library/chat-file';
import { asPrivateAs, type DeletedRecord, readDeletedRecord } from '../../store/library/deleted';
import { eraseChats } from '../../store/library/erase';
import { loadChat } from '../../store/library/index-files';
import {
  attachmentsOf,
  isChatPath,
  readOwnFile,
  recordedId,
  recordPath,
  removeOwnFile,
  stampIn,
  writeOwnFile,
} from '../../store/library/own-files';
import { writeChanges } from '../../store/library/save';
import { isInTrash, trashPath } from '../../store/library/trash-files';
import { deleteChats, restoreChats } from '../../store/trash/trash';
import { covers, mergeRecords, parseRecord } from './records';
import type { LockedRound } from './round';
import {
  chatStamps,
  filesUnder,
  isMerged,
  leave,
  orLeave,
  type Round,
  readRemote,
  remoteChat,
} from './round';
import { forgetOldVersions } from './tidy-history';

/** With the count of chats, this bounds both memory and the time for which the lock is held. */
const BATCH_BYTES = 2_000_000;

/** What the remote has under one id. */
interface Incoming {
  id: string;
  paths: string[];
  copies: Chat[];
  /** The version that this computer and the remote last had in common. */
  base?: Chat;
  record?: Buffer;
}

interface Living extends Incoming {
  /** A deletion that gave way. */
  overruled?: DeletedRecord;
}

/** Merges in the remote's chats, deletions and restores. */
export async function pullChats(round: Round): Promise<void> {
  await identifyFiles(round);
  const pathsByChat = round.ledger.pathsByChat();
  let batch: Incoming[] = [];
  let size = 0;
  const erased: string[] = [];
  for (const id of unsettledIds(round)) {
    await orLeave(round, `Chat ${id}`, async () => {
      const paths = pathsByChat.get(id) ?? [];
      const copies: Chat[] = [];
      for (const path of paths) {
        const bytes = await readRemote(round, path);
        size += bytes?.length ?? 0;
        copies.push(remoteChat(path, bytes));
      }
      batch.push({
        id,
        paths,
        copies,
        base: await baseOf(round, id, paths, copies),
        record: await readRemote(round, recordPath(id)),
      });
    });
    if (batch.length < BATCH_SIZE && size < BATCH_BYTES) continue;
    erased.push(...(await settle(round, batch)));
    batch = [];
    size = 0;
  }
  if (batch.length > 0) erased.push(...(await settle(round, batch)));
  if (erased.length > 0) await eraseChats(round.library, erased);
}

async function baseOf(round: Round, id: string, paths: string[], copies: Chat[]): Promise<Chat | undefined> {
  const blob = round.ledger.bases.get(id);
  if (!blob) return copies[paths.findIndex((path) => isMerged(round, path))];
  // Git no longer has it if this computer's history was cut short meanwhile.
  return round.git.read(blob).then(
    (bytes) => ({ ...remoteChat('', bytes), id }),
    () => undefined,
  );
}

/** A chat is known by the id inside its file. The name is never used here. */
async function identifyFiles(round: Round): Promise<void> {
  const { ledger, tree } = round;
  for (const path of ledger.chatAt.keys()) if (!tree.has(path)) ledger.supersede(path);
  for (const path of tree.keys()) {
    if (isMerged(round, path) || !isChatPath(path)) continue;
    ledger.supersede(path);
    await orLeave(round, `${path} on the remote`, async () => {
      ledger.chatAt.set(path, remoteChat(path, await readRemote(round, path)).id);
    });
  }
}

function unsettledIds(round: Round): Set<string> {
  const { library, ledger, tree } = round;
  const live = chatStamps(library);
  const ids = new Set(ledger.bases.keys());
  for (const [path, id] of ledger.chatAt)
    if (!isMerged(round, path) || (!live.has(id) && !stampIn(library, recordPath(id)))) ids.add(id);
  for (const path of new Set([...filesUnder(round, 'deleted'), ...ledger.seen.keys(), ...tree.keys()])) {
    const id = recordedId(path);
    if (id && (live.has(id) || !isMerged(round, path) || stampIn(library, path) !== ledger.stamps.get(path)))
      ids.add(id);
  }
  return ids;
}

/** Returns the ids of those in the Trash here that another computer has erased. */
async function settle(round: Round, batch: Incoming[]): Promise<string[]> {
  const { library, result } = round;
  const deleted: (Incoming & { deletion: DeletedRecord })[] = [];
  const kept = await library.locked(async (library) => {
    const living: Living[] = [];
    for (const incoming of batch) {
      await orLeave(round, `Chat ${incoming.id}`, async () => {
        const { record, stands } = await settleDeletion({ ...round, library }, incoming);
        if (record && stands) deleted.push({ ...incoming, deletion: record });
        else living.push({ ...incoming, overruled: record });
      });
    }
    return keep({ ...round, library }, living);
  });

  const doomed = deleted.filter(({ id }) => library.index.has(id));
  const idsOf = (chats: Incoming[]): string[] => chats.map(({ id }) => id);
  result.received += (await deleteChats(library, idsOf(doomed), null)).length;
  // The lock was free for a moment, in which a reply may have arrived.
  const grown = doomed.filter(({ id, deletion, base }) => {
    const chat = readChatFile(library, trashPath(id))?.chat;
    return chat && !covers(deletion, chat, base);
  });
  await restoreChats(library, idsOf(grown));
  for (const incoming of deleted) {
    markMerged(round, incoming);
    round.ledger.stamps.delete(incoming.id);
  }

  for (const { incoming, chat } of kept) {
    await orLeave(round, `Chat ${incoming.id}`, async () => {
      if (chat) await pullAttachments(round, chat);
      markMerged(round, incoming);
      if (chat) round.ledger.stamps.set(chat.id, '');
    });
  }
  return deleted
    .filter(({ id, deletion }) => deletion.erased && !deletion.capped && isInTrash(library, id))
    .map(({ id }) => id);
}

/** A deletion stands unless it meets a change that it never saw. If it does, its record is written. */
async function settleDeletion(
  round: LockedRound,
  { id, paths, copies, base, record: theirs }: Incoming,
): Promise<{ record?: DeletedRecord; stands: boolean }> {
  const { library, ledger } = round;
  const path = recordPath(id);
  const ours = readOwnFile(library, path)?.bytes;
  const live = loadChat(library, id)?.chat;
  const cap = ours && parseRecord(ours).capped ? parseRecord(ours) : undefined;
  const bytes = mergeRecords(ledger.seen.get(path), cap ? undefined : ours, theirs);
  if (!bytes) return { record: cap, stands: !live && paths.every((each) => isMerged(round, each)) };

  const record = parseRecord(bytes);
  // Nobody chose to delete what the cap moved, so a change in that counts too.
  const here = live ?? (cap && readChatFile(library, trashPath(id))?.chat);
  const stands = compact([here, ...copies]).every((copy) => covers(record, copy, base));
  if (stands && !ours?.equals(bytes)) await writeOwnFile(library, path, bytes);
  return { record, stands };
}

/** Merges each chat's copies, and only then forgets that it was deleted. */
async function keep(round: LockedRound, living: Living[]): Promise<{ incoming: Incoming; chat?: Chat }[]> {
  const { library } = round;
  const trashed = living.map(({ id }) => readChatFile(library, trashPath(id))?.chat);
  const changes = living.map(({ id, copies, base, overruled }, at) => ({
    id,
    apply(current: Chat | undefined): Chat | undefined {
      const inTrash = trashed[at] && { ...trashed[at], id };
      const ours = current && inTrash ? mergeChat(current, inTrash) : (current ?? inTrash);
      const theirs = copies.length > 0 ? copies.reduce(mergeCopies) : undefined;
      let merged = theirs ?? (ours && base ? withHandChoices(base, withHandEdits(base, ours)) : ours);
      // With no version in common, the one that stayed in use is the later.
      if (ours && theirs) merged = current || base ? mergeSince(base, ours, theirs) : mergeChat(theirs, ours);
      if (merged && !inTrash) merged = asPrivateAs(overruled ?? readDeletedRecord(library, id), merged);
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
    await removeOwnFile(library, recordPath(incoming.id));
    if (trashed[at]) await removeOwnFile(library, trashPath(incoming.id));
    if (outcome.value.after !== outcome.value.before) round.result.received++;
    const chat = outcome.value.after;
    if (chat?.keep && isAbove(outcome.value.before?.keep ?? 'details', chat.keep)) {
      forgetOldVersions(round.git.folder);
      await markForErasing(library, [keyOfWork(chat.id, chat.keep)]);
    }
    if (chat && incoming.overruled && !incoming.overruled.capped)
      round.result.kept = [...(round.result.kept ?? []), chat.title];
    kept.push({ incoming, chat });
  }
  return kept;
}

async function pullAttachments(round: Round, chat: Chat): Promise<void> {
  const { library } = round;
  for (const path of attachmentsOf(chat)) {
    const bytes = stampIn(library, path) ? undefined : await readRemote(round, path);
    if (!bytes) continue;
    await library.locked(async (library) => {
      if (!readOwnFile(library, path)) await writeOwnFile(library, path, bytes, null);
    });
  }
}

function markMerged({ ledger, tree }: Round, { id, paths }: Incoming): void {
  for (const path of [...paths, recordPath(id)]) ledger.see(path, tree.get(path));
  ledger.stamps.delete(recordPath(id));
  ledger.bases.delete(id);
}
