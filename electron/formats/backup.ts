// A backup, zipped or unpacked. Its chats are read one by one like any others; its marker brings in the rest.
import { posix } from 'node:path';
import { type Chat, chatId } from '#shared/chat/schema';
import { BACKUP_MARKER } from '../export/backup-marker';
import { restoreFile } from '../export/restore-files';
import { restoreDeletion, restoreTrashed, undelete } from '../export/restore-trash';
import { decodeChat } from '../library/codec';
import { FORMAT } from '../library/location';
import { isIndexed } from '../library/reconcile';
import { createChat } from '../library/save';
import { decoderFor } from '../system/decode-text';
import { hashOf } from '../system/hash';
import { parseJson } from './json/parse';
import { asList, asRecord, type Loose } from './loose';
import { loaderOf } from './neighbours';
import type { FileReader, Found, Source, SourceFile, Task } from './reader';

const NOUNS = new Map([
  ['attachments', 'attachment'],
  ['memory', 'memory note'],
  ['skills', 'skill file'],
]);

const rootsAmong = new WeakMap<SourceFile[], string[]>();

/** The folder of the backup that a file is in, with its final slash. */
export function backupRootOf({ path, neighbours }: Pick<Source, 'path' | 'neighbours'>): string | undefined {
  const roots =
    rootsAmong.get(neighbours) ??
    neighbours
      .filter((file) => posix.basename(file.path) === BACKUP_MARKER)
      .map((file) => file.path.slice(0, -BACKUP_MARKER.length));
  rootsAmong.set(neighbours, roots);
  return roots.find((root) => path.startsWith(root));
}

const isChatPath = (path: string): boolean =>
  path.startsWith('chats/') && isIndexed('chats', posix.basename(path));

export const backup: FileReader = {
  recognises: (source) => backupRootOf(source) !== undefined,

  async *read(source) {
    const root = backupRootOf(source);
    if (root === undefined) return;
    const path = source.path.slice(root.length);
    if (path === BACKUP_MARKER) yield* besidesChats(source, root);
    else if (isChatPath(path)) yield await chatAt(source, path);
  },
};

/** Strict about bytes, as the library is: what it cannot read is restored as a file, and never as a chat. */
async function recordIn(file: SourceFile): Promise<Loose> {
  const bytes = await loaderOf(file)();
  return asRecord(parseJson(decoderFor(bytes, { fatal: true }).decode(bytes)));
}

async function chatIn(file: SourceFile, id: string): Promise<{ chat: Chat; isDated: boolean } | undefined> {
  try {
    const record = await recordIn(file);
    const chat = decodeChat(record, { id, date: file.modified.toISOString() });
    return { chat, isDated: 'date' in record };
  } catch {
    return undefined;
  }
}

async function chatAt(file: SourceFile, path: string): Promise<Found> {
  const found = await chatIn(file, hashOf('path', path));
  if (!found) return fileTask(file, path);
  if (found.chat.messages.length > 0) return { ...found, isIdentified: true };
  // An import passes over empty chats, but this one's title and settings are the user's.
  return { noun: 'chat', run: (library) => createChat(library, found.chat).then(() => 0) };
}

function fileTask(file: SourceFile, path: string): Task {
  const noun = NOUNS.get(path.split('/')[0] ?? '') ?? 'other file';
  return { noun, run: async (library) => Number(await restoreFile(library, file, path)) };
}

async function* besidesChats(marker: Source, root: string): AsyncGenerator<Found> {
  // Damage to the marker must not cost the files around it.
  const { backscroll_backup: format, chats } = await recordIn(marker).catch((): Loose => ({}));
  if (typeof format === 'number' && format > FORMAT) throw new Error('This backup needs a newer Backscroll.');
  if (marker.isChosen) throw new Error('This is one file of a backup. Import the whole zip or folder.');
  const live = new Set(asList(chats).flatMap((id) => chatId.safeParse(id).data ?? []));
  yield { noun: 'deleted chat', run: (library) => undelete(library, [...live]) };

  for (const file of marker.neighbours) {
    const path = file.path.slice(root.length);
    if (!file.path.startsWith(root) || isChatPath(path) || [BACKUP_MARKER, 'library.json'].includes(path))
      continue;
    const [, folder, id] = /^(trash|deleted)\/([0-9a-f]{16})\.json$/.exec(path) ?? [];
    const trashed = id && folder === 'trash' && (await chatIn(file, id));
    if (trashed) {
      const chat = { ...trashed.chat, id };
      yield { noun: 'Trash item', run: (library) => restoreTrashed(library, chat, file.modified) };
    } else if (id && folder === 'deleted') {
      if (live.has(id)) continue;
      yield {
        noun: 'deletion record',
        run: async (library) => restoreDeletion(library, id, await recordIn(file)),
      };
    } else yield fileTask(file, path);
  }
}
