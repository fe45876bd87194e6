// Erasing first notes what must go, and then takes it out of each set whose drive is here. A note is removed
// only when that is done, so an absent drive, a kill or a backup under way merely delays it.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, isEqual, memoize, uniq } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { KEEP_LEVELS, type Keep, withinLevel } from '#shared/chat/actions';
import type { Chat, Message } from '#shared/chat/schema';
import { quotedChats } from '#shared/chat/withheld';
import { partsOf } from '#shared/note-parts';
import { decodeText } from '../../system/files';
import type { Home } from '../../system/home';
import { Lock } from '../../system/lock';
import { chatFileText } from '../chats/codec';
import { parseChatFile } from '../library/chat-file';
import type { Eraser } from '../library/library';
import { isChatPath, readStamped } from '../library/own-files';
import { likelyIdIn } from '../library/unreadable';
import { withoutEntriesFrom } from '../privacy/daily-log';
import { erasedFrom, sourcesAmong } from '../privacy/quotations';
import {
  dueForErasing,
  keyOfFile,
  keyOfWork,
  markForErasing,
  noteErased,
  setsToEraseFrom,
} from './backup-places';
import { type BackedUpFile, BackupSet, hashFor } from './backup-set';

const IDS = /[0-9a-f]{16}/g;

/** A slow drive must not hold up saves, so only the noting is done under the library's lock. */
export const eraseFromBackups: Eraser = Object.assign<Eraser, Pick<Eraser, 'others' | 'afterwards'>>(
  (library, chats) =>
    markForErasing(
      library,
      chats.map(({ id }) => id),
    ),
  {
    // By content, since a sound version of a damaged file may be in use again, or be what the backups are for.
    others(library, files) {
      const copies = files.flatMap(({ path, places }) => {
        const [, bytes] = attempt(() => readStamped(library, path)?.bytes);
        return bytes ? places.map((place) => hashFor(place, bytes)) : [];
      });
      return markForErasing(library, copies);
    },
    afterwards: ({ home }) => eraseWhatIsDue(home),
  },
);

/** Whatever changes a set, or restores from one, does so in here. */
export async function withBackups<Result>(home: Home, work: () => Promise<Result>): Promise<Result> {
  try {
    return await holding(home, work, Number.POSITIVE_INFINITY);
  } finally {
    await eraseWhatIsDue(home);
  }
}

/** Never waits: whoever has the lock does this on letting go. What fails stays noted. */
export async function eraseWhatIsDue(home: Home): Promise<void> {
  const failed = new Set<string>();
  for (;;) {
    const set = attempt(() => setsToEraseFrom(home))[1]?.find((each) => !failed.has(each));
    if (!set) return;
    await holding(home, () => eraseFromSet(home, set), 0).catch(() => failed.add(set));
  }
}

function holding<Result>(home: Home, work: () => Promise<Result>, patienceMs: number): Promise<Result> {
  const lock = new Lock(join(home.state, 'backups.lock'));
  return lock.hold(work, patienceMs).finally(() => lock.close());
}

/** Needs `withBackups`. */
export async function eraseFromSet(home: Home, folder: string): Promise<void> {
  const keys = dueForErasing(home, folder);
  if (keys.length === 0) return;
  if (!existsSync(folder)) throw coded('backupFolderMissing', { folder });
  const set = new BackupSet(folder);
  const backups = set.backups();
  const lists = uniq(backups.flatMap((backup) => backup.lists));
  const all = lists.flatMap((hash) => set.list(hash) ?? []);
  const erasing = new Erasing(set, all, keys);
  // First, which makes room for the rest on a full drive.
  await set.removeCopies(all.filter((file) => erasing.takes(file)));

  const replacements = new Map<string, string[]>();
  for (const hash of lists) {
    const list = set.list(hash);
    if (!list?.some((file) => erasing.takes(file) || erasing.touches(file))) continue;
    const kept: BackedUpFile[] = [];
    for (const file of list.filter((each) => !erasing.takes(each))) {
      if (!erasing.touches(file)) kept.push(file);
      else {
        const bytes = erasing.read(file);
        if (bytes) kept.push(await copyInto(set, { ...file, stamp: undefined, bytes }));
      }
    }
    replacements.set(hash, await set.addLists(kept));
  }
  for (const backup of backups) {
    const left = set.filesOf(backup).filter((file) => !erasing.takes(file));
    const changed = {
      ...backup,
      chats: chatsAmong(left).length,
      lists: backup.lists.flatMap((hash) => replacements.get(hash) ?? hash),
      failed: backup.failed.filter(({ source }) => !erasing.takes({ path: source })),
    };
    if (!isEqual(changed, backup)) await set.save(changed);
  }
  await set.keepOnly(set.backups());
  // A drive that was pulled out meanwhile looks as if it had nothing left to erase.
  if (existsSync(folder)) noteErased(home, folder, keys);
}

/** What erasing some chats and files means for the files of a set. */
export class Erasing {
  private readonly keys: Set<string>;
  /** The erased chats, and those through which they may have been quoted again. */
  private readonly reach: Set<string>;
  private readonly messagesOf: (id: string) => Message[];

  constructor(
    private readonly set: BackupSet,
    files: BackedUpFile[],
    keys: string[],
  ) {
    // A brief names a chat by the start of its id.
    this.keys = new Set(keys.flatMap((key) => [key, key.slice(0, 8)]));
    const quoting = files.filter(({ chat, draws }) => chat && draws);
    this.reach = new Set(this.keys);
    for (let known = 0; known < this.reach.size; ) {
      known = this.reach.size;
      for (const { chat, draws } of quoting)
        if (chat && draws?.some((id) => this.reach.has(id))) this.reach.add(chat.id);
    }
    const versions = Map.groupBy(quoting, ({ chat }) => chat?.id);
    this.messagesOf = memoize((id: string) =>
      (versions.get(id) ?? []).flatMap((file) => chatIn(file, set.read(file))?.messages ?? []),
    );
  }

  /** Whether it goes whole: the chat's own file, and any that is named for it, such as an attachment. */
  takes({ path, hash = '', chat }: Pick<BackedUpFile, 'path'> & Partial<BackedUpFile>): boolean {
    if (this.keys.has(keyOfFile(path)) || this.keys.has(hash)) return true;
    return chat ? this.keys.has(chat.id) : !path.startsWith('deleted/') && this.keys.has(chatNamedIn(path));
  }

  touches({ chat, draws = [] }: BackedUpFile): boolean {
    return (
      Boolean(chat && this.levelOf(chat.id)) || draws.some((id) => (chat ? this.reach : this.keys).has(id))
    );
  }

  private levelOf(chat: string): Keep | undefined {
    return KEEP_LEVELS.find((keep) => this.keys.has(keyOfWork(chat, keep)));
  }

  /** Without what it has from the erased chats. Undefined if it is lost, or is too damaged to take that out. */
  read(file: BackedUpFile): Buffer | undefined {
    const bytes = this.set.read(file);
    if (!bytes || !this.touches(file)) return bytes;
    if (!file.chat) return Buffer.from(withoutEntriesFrom(decodeText(bytes), this.keys));
    const chat = chatIn(file, bytes);
    if (!chat) return undefined;
    const going = chat.messages.flatMap((message) =>
      sourcesAmong(message, this.messagesOf).some((id) => this.keys.has(id)) ? message.id : [],
    );
    const left = going.length > 0 ? erasedFrom(chat, going, this.keys) : chat;
    const keep = this.levelOf(file.chat.id);
    if (keep)
      return Buffer.from(chatFileText({ ...left, messages: withinLevel({ ...left, keep }).messages }));
    return left === chat ? bytes : Buffer.from(chatFileText(left));
  }
}

/** The id of the chat that a file belongs to, such as an attachment. Empty if its path has none. */
export const chatNamedIn = (path: string): string => path.match(IDS)?.[0] ?? '';

/** Those that were in use and could be read, each once. */
export function chatsAmong(files: BackedUpFile[]): NonNullable<BackedUpFile['chat']>[] {
  const chats = files.flatMap(({ path, chat }) => (isChatPath(path) && chat?.updated ? chat : []));
  return [...new Map(chats.map((chat) => [chat.id, chat])).values()];
}

/** Stores a file, and describes it so that a later erasing need not read it to know whether it is concerned. */
export async function copyInto(
  set: BackupSet,
  { path, modified, stamp, bytes }: Pick<BackedUpFile, 'path' | 'modified' | 'stamp'> & { bytes: Buffer },
): Promise<BackedUpFile> {
  const { chat, draws } = contentOf({ path, modified }, bytes);
  const copy = await set.add(path, bytes);
  return { path, ...copy, modified, stamp, chat, draws: draws.length > 0 ? uniq(draws) : undefined };
}

type Named = Pick<BackedUpFile, 'path' | 'modified'>;

function contentOf(file: Named, bytes: Buffer): { chat?: BackedUpFile['chat']; draws: string[] } {
  const { path } = file;
  if (/^(memory\/|trash\/.*memory%2F)/.test(path) && !path.endsWith('.jsonl'))
    return { draws: partsOf(decodeText(bytes)).flatMap(({ entry }) => entry?.chat || []) };
  if (!/^(chats|trash)\//.test(path)) return { draws: [] };
  const chat = chatIn(file, bytes);
  if (!chat) {
    const text = decodeText(bytes);
    return { chat: { id: likelyIdIn(path, text) ?? keyOfFile(path) }, draws: text.match(IDS) ?? [] };
  }
  const id = /^trash\/([0-9a-f]{16})\.json$/.exec(path)?.[1] ?? chat.id;
  return {
    chat: { id, title: chat.title, updated: chat.updated },
    draws: chat.messages.flatMap(quotedChats),
  };
}

export function chatIn({ path, modified }: Named, bytes?: Buffer): Chat | undefined {
  return (bytes && attempt(() => parseChatFile(path, bytes, modified))[1]) ?? undefined;
}
