// A backup, zipped or unpacked. Its chats are read one by one like any others; its marker brings in the rest.

import { posix } from 'node:path';
import { coded } from '#shared/base/errors';
import { asList, asRecord, type Loose } from '#shared/base/json';
import { type Chat, chatId } from '#shared/chat/schema';
import { UNTITLED } from '#shared/chat/title';
import type { IsWanted } from '#shared/import-report';
import { loaderOf } from '../../formats/reading/neighbours';
import { parseJson } from '../../formats/reading/parse-json';
import type { FileReader, Found, Source, SourceFile, Task } from '../../formats/reading/reader';
import { BACKED_UP, listAsBackedUp, Past } from '../../store/backups/removed-since';
import { type Restoring, restoreFile } from '../../store/backups/restore-files';
import {
  restoreDeletion,
  restoreEmptyChat,
  restoreTrashed,
  undelete,
} from '../../store/backups/restore-trash';
import { decodeChat } from '../../store/chats/codec';
import { FORMAT } from '../../store/chats/new-chat';
import type { Library } from '../../store/library/library';
import { MARKER } from '../../store/library/location';
import { isChatPath, recordPath, stampIn, statIn } from '../../store/library/own-files';
import { trashPath } from '../../store/library/trash-files';
import { trashedIds } from '../../store/trash/trash';
import { decodeText } from '../../system/files';
import { hashOf } from '../../system/hash';
import { BACKUP_MARKER } from '../backup/backup';
import { restoreSettings, settingKeys } from '../backup/backup-settings';

const NOUNS = new Map([
  ['attachments', 'attachment'],
  ['memory', 'memory note'],
  ['prompts', 'saved prompt'],
  ['skills', 'skill file'],
]);

const RECORD_PATH = /^(trash|deleted)\/([0-9a-f]{16})\.json$/;
const ZIP_PRECISION_MS = 2000;

/** By their paths in the library. */
type Files = Map<string, SourceFile>;

/** The chats that a marker's reading decided to leave out. */
const leftOutAmong = new WeakMap<SourceFile[], Set<string>>();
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

export const backup: FileReader = {
  recognises: (source) => backupRootOf(source) !== undefined,

  async *read(source) {
    const root = backupRootOf(source);
    if (root === undefined) return;
    const path = source.path.slice(root.length);
    if (path === BACKUP_MARKER) yield* besidesChats(source, root);
    else if (isChatPath(path)) yield* chatAt(source, path);
  },
};

/** Strict about bytes, as the library is: what it cannot read is restored as a file, and never as a chat. */
async function recordIn(file: SourceFile): Promise<Loose> {
  const bytes = await loaderOf(file)();
  return asRecord(parseJson(decodeText(bytes, { fatal: true })));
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

async function* chatAt(file: Source, path: string): AsyncGenerator<Found> {
  const found = await chatIn(file, hashOf('path', path));
  if (found && leftOutAmong.get(file.neighbours)?.has(found.chat.id)) return;
  if (!found) yield fileTask(file, path);
  else if (found.chat.messages.length > 0) yield { ...found, isIdentified: true };
  // An import passes over empty chats, but this one's title and settings are the user's.
  else yield { noun: 'chat', run: (library) => restoreEmptyChat(library, found.chat) };
}

function fileTask(file: SourceFile, path: string, restoring?: Restoring): Task {
  const noun = NOUNS.get(path.split('/')[0] ?? '') ?? 'other file';
  return {
    noun,
    run: async (library) =>
      Number(await restoreFile(library, { load: loaderOf(file), modified: file.modified }, path, restoring)),
  };
}

async function* besidesChats(marker: Source, root: string): AsyncGenerator<Found> {
  // Damage to the marker must not cost the files around it.
  const {
    backscroll_backup: format,
    chats,
    settings,
    unlisted,
  } = await recordIn(marker).catch((): Loose => ({}));
  if (typeof format === 'number' && format > FORMAT) throw coded('backupTooNew');
  if (marker.isChosen) throw coded('backupPart');
  const live = new Set(asList(chats).flatMap((id) => chatId.safeParse(id).data ?? []));
  const files: Files = new Map(
    marker.neighbours.flatMap((file) =>
      file.path.startsWith(root) ? [[file.path.slice(root.length), file]] : [],
    ),
  );

  // Each task has run before the next is asked for.
  let decided: Restoring | undefined;
  yield {
    noun: 'deleted chat',
    async run(library, isWanted) {
      const past = new Past(library, {
        // The first release wrote no settings, and only carried along a list that sync had brought.
        // A daily backup lists nothing, since it never writes in the library.
        isListed: files.has(BACKED_UP) && settings !== undefined && !unlisted,
        seemsOurs: seemsOurs(library, files, live),
      });
      const { left, erased } = await chatsLeftOut(library, files, live, isWanted);
      leftOutAmong.set(marker.neighbours, new Set([...left, ...(leftOutAmong.get(marker.neighbours) ?? [])]));
      decided = { past, isWanted, erased, keys: [settingKeys(library.home, settings)] };
      return undelete(
        library,
        [...live].filter((id) => !left.has(id)),
      );
    },
  };
  const restoring = decided;
  if (!restoring) return;

  for (const [path, file] of files) {
    if (isChatPath(path) || [BACKUP_MARKER, MARKER, BACKED_UP].includes(path)) continue;
    const [, folder, id = ''] = RECORD_PATH.exec(path) ?? [];
    if (restoring.erased.has(id)) continue;
    const trashed = folder === 'trash' && (await chatIn(file, id));
    if (trashed) {
      const chat = { ...trashed.chat, id };
      yield { noun: 'Trash item', run: (library) => restoreTrashed(library, chat, file.modified) };
    } else if (folder === 'deleted') {
      if (live.has(id)) continue;
      yield {
        noun: 'deletion record',
        run: async (library) => restoreDeletion(library, id, await recordIn(file)),
      };
    } else yield fileTask(file, path, restoring);
  }
  if (settings)
    yield {
      noun: 'setting',
      run: async (library, isWanted) =>
        restoreSettings(library, asRecord(settings), restoring.past, isWanted),
    };
  // Last, so that what a cancelled restore did not reach is not taken for removed by the next.
  yield {
    noun: 'other file',
    async run(library) {
      const list = files.get(BACKED_UP);
      if (list) await restoreFile(library, { load: loaderOf(list), modified: list.modified }, BACKED_UP);
      await listAsBackedUp(library, restoring.keys.flat());
      return 0;
    },
  };
}

/** It has a chat that this library knows, or the two were created at the same moment. */
function seemsOurs(library: Library, files: Files, live: Set<string>): boolean {
  const created = Number(statIn(library, MARKER)?.mtimeMs) - Number(files.get(MARKER)?.modified);
  const isKnown = (id: string): boolean => library.index.has(id) || isDeleted(library, id);
  return (created > -1 && created < ZIP_PRECISION_MS) || [...live].some(isKnown);
}

const isDeleted = (library: Library, id: string): boolean => !!stampIn(library, recordPath(id));

/** The backup's chats that were deleted since, and that the user has not asked for. */
async function chatsLeftOut(
  library: Library,
  files: Files,
  live: Set<string>,
  isWanted: IsWanted,
): Promise<{ left: Set<string>; erased: Set<string> }> {
  const trashed = new Set(trashedIds(library));
  const isGone = (id: string): boolean =>
    !library.index.has(id) && (trashed.has(id) ? live.has(id) : isDeleted(library, id));
  const left = new Set<string>();
  const anyGone = [...live].some(isGone);
  for (const [path, file] of files) {
    // Only files that may hold such a chat are read. Most are named by its id.
    const named = /([0-9a-f]{16})\.json$/.exec(path)?.[1];
    const isInTrash = path === trashPath(named ?? '');
    if (
      !(isInTrash || isChatPath(path)) ||
      !(named && (isInTrash || live.has(named)) ? isGone(named) : anyGone)
    )
      continue;
    const chat = (await chatIn(file, hashOf('path', path)))?.chat;
    const id = isInTrash ? named : chat?.id;
    if (!id || !isGone(id)) continue;
    const place = trashed.has(id) ? 'in the Trash' : isInTrash ? 'erased; returns to the Trash' : 'erased';
    if (!isWanted({ kind: 'chat', key: id, place, text: chat?.title || UNTITLED })) left.add(id);
  }
  return { left, erased: new Set([...left].filter((id) => !trashed.has(id))) };
}
