import { statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import type { Chat } from '#shared/chat/schema';
import { eraseRemnants, forgetFile } from '../search/index-writer';
import { entriesOf, makeFolder, syncFolders } from '../system/files';
import { readChatFile } from './chat-file';
import { ERASERS, type Eraser } from './erasers';
import { sweepHome, sweepLibrary } from './leftovers';
import type { Library } from './library';
import { newChat } from './new-chat';
import { reconcile } from './reconcile';
import { ID_IN_NAME, setAside } from './trash';
import { likelyId, unreadableChats } from './unreadable';

const ERASE_GROUP_BYTES = 16_000_000;

/** Erases all that is in the Trash. */
export function emptyTrash(library: Library, erasers = ERASERS): Promise<void> {
  return erase(library, () => true, erasers);
}

/** Erases those of these chats that are in the Trash. */
export function eraseChats(library: Library, ids: string[]): Promise<void> {
  const chosen = new Set<string | undefined>(ids);
  return erase(library, (id) => chosen.has(id), ERASERS);
}

/** For good: with their attachments, their other traces and their words in the index. */
async function erase(library: Library, isChosen: (id?: string) => boolean, erasers: Eraser[]): Promise<void> {
  await reconcile(library);
  await library.locked(async () => {
    const { root, index } = library;
    const unreadable = unreadableChats(library);
    const chosen = entriesOf(join(root, 'trash'))
      .map(({ name }) => ({
        path: `trash/${name}`,
        id: ID_IN_NAME.exec(name)?.[0] ?? likelyId(root, `trash/${name}`),
      }))
      .filter(({ id }) => isChosen(id));
    // A chat that is also in the list, as after a kill, keeps what belongs to it.
    const files = chosen.flatMap(({ id, path }) =>
      id && index.pathsOf(id).length === 0 && !unreadable.has(id) ? { id, path } : [],
    );
    for (const chats of readTrashed(library, files)) {
      for (const erase of erasers) await erase(library, chats);
    }
    for (const { id } of files) await rm(join(root, 'attachments', id), { recursive: true, force: true });
    sweepLibrary(library);
    sweepHome(library);
    // The Trash goes last, so that after a kill it is plain that the erasing has not finished.
    const [unerased] = attempt(() => eraseRemnants(index));
    for (const { path } of chosen) await rm(join(root, path), { recursive: true, force: true });
    if (chosen.length > 0) await syncFolders([join(root, 'trash')]);
    // On a full disk there is room for it only now.
    if (unerased) eraseRemnants(index);
  });
}

/** In groups of bounded size, however large the Trash is. */
function* readTrashed({ root }: Library, files: { id: string; path: string }[]): Generator<Chat[]> {
  let group: Chat[] = [];
  let bytes = 0;
  for (const { id, path } of files) {
    // Even an unreadable one has traces that go by its id.
    group.push({ ...(readChatFile(root, path)?.chat ?? newChat('')), id });
    bytes += statSync(join(root, path)).size;
    if (bytes < ERASE_GROUP_BYTES) continue;
    yield group;
    group = [];
    bytes = 0;
  }
  if (group.length > 0) yield group;
}

/** Moves a file that is not a readable chat to the Trash, as it is. */
export async function discardUnreadable(library: Library, path: string): Promise<void> {
  await library.locked(async () => {
    if (!library.index.problemAt(path)) throw new Error(`${path} is not an unreadable file.`);
    await makeFolder(join(library.root, 'trash'));
    await setAside(library, path);
    forgetFile(library.index, path);
  });
}
