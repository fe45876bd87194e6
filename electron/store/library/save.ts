import { dirname, join } from 'node:path';
import { attempt, once } from 'es-toolkit';
import { coded, errorCode } from '#shared/base/errors';
import { timeAfter, timeOf } from '#shared/chat/choices';
import type { Chat } from '#shared/chat/schema';
import { applyEdits, type ChatEdit } from '#shared/chat-edit';
import {
  makeFolder,
  replaceFile,
  type Stamp,
  type StampedFile,
  stampOf,
  syncFolders,
} from '../../system/files';
import { isSqliteError } from '../../system/sqlite';
import { chatFileText } from '../chats/codec';
import {
  type ChatEntry,
  forgetFile,
  isOnlyRelabelled,
  putChat,
  putEntry,
  putFile,
  putLabels,
} from '../index/index-writer';
import { latestUse } from '../index/sidebar-list';
import { batchesOf } from './batches';
import { newChatPath } from './chat-file';
import { indexFile, loadChat, type StoredChat } from './index-files';
import type { Library, Locked } from './library';
import { removeUnchanged } from './own-files';
import { reconcile } from './reconcile';
import { unreadableChats, unreadableError } from './unreadable';

const ATTEMPTS = 5;
const JUST_NOW_MS = 60_000;
const CLOCKS_AGREE_MS = 1000;

export interface ChatChange {
  id: string;
  /** Gets the chat as it is on disk now. Returning it as it came, or nothing, writes nothing. */
  apply: (current: Chat | undefined) => Chat | undefined;
}

export type SaveResult = PromiseSettledResult<{ before?: Chat; after?: Chat }>;

/**
 * Read, modify, write and index some chats, each with a different id. One's failure does not stop the
 * others.
 */
export async function writeChanges(library: Locked, changes: ChatChange[]): Promise<SaveResult[]> {
  const { outcomes, written } = await writeFiles(library, changes);
  // The files are saved, so this is no failed save, which the user would repeat. `reconcile` makes up for it.
  const [error] = attempt(() => indexWritten(library, written));
  if (isSqliteError(error, 'damaged')) library.keeper.markDamaged();
  return outcomes;
}

/** `writeChanges` without the index, which the caller brings up to date with `indexWritten`. */
export async function writeFiles(
  library: Locked,
  changes: ChatChange[],
): Promise<{ outcomes: SaveResult[]; written: WrittenChat[] }> {
  const { root } = library;
  const written: WrittenChat[] = [];
  const unreadable = once(() => unreadableChats(library));
  const outcomes = await Promise.allSettled(
    changes.map((change) => writeChange(library, change, written, unreadable)),
  );
  await syncFolders(written.map(({ file }) => dirname(join(root, file.path))));
  // Conflict copies go only once the union is safely on disk.
  await removeUnchanged(
    library,
    written.flatMap(({ copies }) => copies),
  );
  if (written.length > 0) library.announce({ type: 'chats', ids: written.map(({ content }) => content.id) });
  // A damaged index is no fault of one chat's, and `withIndex` can mend it.
  for (const outcome of outcomes)
    if (outcome.status === 'rejected' && isSqliteError(outcome.reason, 'damaged')) throw outcome.reason;
  return { outcomes, written };
}

/** Needs no lock: a file that has changed since it was written is read again. */
export function indexWritten(library: Library, written: Written[]): void {
  const { index, root } = library;
  index.transaction(() => {
    for (const { content, file, copies, relabelled } of written) {
      for (const { path } of copies) forgetFile(index, path);
      if (stampOf(join(root, file.path)) !== file.stamp) {
        indexFile(library, file.path);
        continue;
      }
      if ('passages' in content) putEntry(index, content);
      else if (index.stampAt(file.path) === relabelled) putLabels(index, content);
      else putChat(index, content);
      putFile(index, file, { chat: content.id });
    }
  });
}

export interface Written {
  /** Its entry, if that has been made already. */
  content: Chat | ChatEntry;
  file: StampedFile;
  copies: StampedFile[];
  /** The file's former stamp, if nothing has changed since then but the chat's labels. */
  relabelled?: Stamp;
}

type WrittenChat = Written & { content: Chat };

async function writeChange(
  library: Locked,
  { id, apply }: ChatChange,
  written: WrittenChat[],
  unreadable: () => Map<string | undefined, string>,
): Promise<{ before?: Chat; after?: Chat }> {
  for (let round = 1; ; round++) {
    const stored = loadChat(library, id);
    const changed = apply(stored?.chat);
    if (!changed || changed === stored?.chat) return { before: stored?.chat, after: changed };
    const chat = withTimeOfUse(library, changed, stored?.chat);
    const [target, ...copies] = stored?.files ?? [];
    const broken = !target && unreadable().get(id);
    if (broken) throw unreadableError(library, broken);
    const path = target?.path ?? newChatPath(chat);
    const fullPath = join(library.root, path);
    try {
      if (!target) await makeFolder(dirname(fullPath));
      const stamp = await replaceFile(fullPath, chatFileText(chat), target?.stamp ?? null);
      const isRelabelled = stored && copies.length === 0 && isOnlyRelabelled(stored.chat, chat);
      const relabelled = isRelabelled ? target?.stamp : undefined;
      written.push({ content: chat, file: { path, stamp }, copies, relabelled });
      return { before: stored?.chat, after: chat };
    } catch (error) {
      if (errorCode(error) !== 'fileChanged' || round === ATTEMPTS) throw error;
      library.index.transaction(() => indexFile(library, path));
      if (library.index.problemAt(path)) throw unreadableError(library, path);
    }
  }
}

/** On a clock that is behind the library's other chats, one that was just used would be the first that a cap takes. */
function withTimeOfUse({ index }: Library, chat: Chat, before?: Chat): Chat {
  const now = Date.now();
  const isJustNow = (time?: string): boolean => Math.abs(timeOf(time) - now) < JUST_NOW_MS;
  const hasGrown = chat.messages.length > (before?.messages.length ?? 0);
  if (!hasGrown || ![chat.updated, chat.messages.at(-1)?.time].some(isJustNow)) return chat;
  const used = timeAfter(new Date(now).toISOString(), latestUse(index));
  return timeOf(used) > now + CLOCKS_AGREE_MS ? { ...chat, set_at: { ...chat.set_at, used } } : chat;
}

/** `writeChanges` for one chat, whose failure is thrown. */
export async function writeOne(library: Locked, change: ChatChange): Promise<Chat | undefined> {
  const [outcome] = await writeChanges(library, [change]);
  if (outcome?.status === 'rejected') throw outcome.reason;
  return outcome?.value.after;
}

/** Changes one chat, taking the lock. */
export function changeChat(library: Library, change: ChatChange): Promise<Chat | undefined> {
  return library.locked((library) => writeOne(library, change));
}

/** Makes one change to many chats, taking the lock for a batch at a time. */
export async function* changeEach(
  library: Library,
  ids: string[],
  apply: ChatChange['apply'],
): AsyncGenerator<SaveResult> {
  for (const batch of batchesOf([...new Set(ids)])) {
    const changes = batch.map((id) => ({ id, apply }));
    yield* await library.locked((library) => writeChanges(library, changes));
  }
}

export async function createChat(library: Library, chat: Chat): Promise<void> {
  await changeChat(library, { id: chat.id, apply: (current) => current ?? chat });
}

/** Applies edits to the chat as it is on disk. They may be worked out from it, under the lock. */
export function editChat(
  library: Library,
  id: string,
  edits: ChatEdit[] | ((chat: Chat) => ChatEdit[]),
): Promise<Chat> {
  const edited = (chat: Chat): Chat => applyEdits(chat, Array.isArray(edits) ? edits : edits(chat));
  return findingChat(library, id, () => changeChat(library, { id, apply: (chat) => chat && edited(chat) }));
}

export async function readChat(library: Library, id: string): Promise<Chat> {
  const stored: StoredChat = await findingChat(library, id, async () => loadChat(library, id));
  return stored.chat;
}

/** The index may lag behind a file that was just moved or added, so a miss is checked against the files. */
async function findingChat<Found>(
  library: Library,
  id: string,
  find: () => Promise<Found | undefined>,
): Promise<Found> {
  const found = await find();
  if (found) return found;
  const [known] = library.index.pathsOf(id);
  await reconcile(library);
  const again = await find();
  if (again) return again;
  const broken = known && library.index.problemAt(known) ? known : unreadableChats(library).get(id);
  throw broken ? unreadableError(library, broken) : coded('noSuchChat', { id });
}
