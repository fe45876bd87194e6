import { existsSync } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { attempt, chunk, uniq } from 'es-toolkit';
import type { Chat } from '#shared/chat/schema';
import { activePath } from '#shared/chat/tree';
import { type SessionRow, sessionName, sessionOf } from '../../../formats/writers/dotaios';
import { loadChat } from '../../../store/library/index-files';
import type { Library } from '../../../store/library/library';
import { seenBy, titleWithoutSecrets, withoutSecrets } from '../../../store/privacy/visibility';
import { entriesOf, isLeftover, makeFolder, replaceFile } from '../../../system/files';
import type { Copy } from './ledger';
import { listedIn, relist } from './session-index';

/** A round is held in memory, and keeps others waiting for the mirror's lock. */
const ROUND_CHARACTERS = 20_000_000;
const ROUND_MS = 1500;
const FILES_AT_ONCE = 16;

export async function removeCopies(
  folder: string,
  copies: Record<string, Copy>,
  ids: string[],
): Promise<void> {
  const paths = ids.flatMap((id) => copies[id]?.path || []);
  for (const path of paths) await rm(join(folder, path), { force: true });
  for (const day of uniq(paths.map((path) => dirname(join(folder, path))))) {
    for (const { name } of entriesOf(day)) if (isLeftover(name)) await rm(join(day, name), { force: true });
    // It fails, as it should, while the day has other sessions.
    await rmdir(day).catch(() => {});
  }
  if (paths.length > 0) await relist(folder, paths);
  for (const id of ids) delete copies[id];
}

/** Copies some of the chats that are waiting, and takes them off that list. `save` writes the ledger. */
export async function writeCopies(
  library: Library,
  folder: string,
  copies: Record<string, Copy>,
  waiting: Map<string, string>,
  save: () => Promise<void>,
): Promise<void> {
  const taken = new Set(Object.values(copies).map(({ path }) => path));
  const originals = new Set(listedIn(folder).map(({ row }) => `${row.session_id} ${row.captured_at}`));
  const round: { id: string; stamp: string; text: string; row: SessionRow }[] = [];
  const deadline = performance.now() + ROUND_MS;
  let size = 0;
  for (const [id, stamp] of waiting) {
    if (size > ROUND_CHARACTERS || performance.now() > deadline) break;
    waiting.delete(id);
    // One that is out of reach is tried again at the next update.
    const [, stored] = attempt(() => loadChat(library, id));
    const chat = stored && seenBy(library, 'agent', stored.chat);
    if (!chat) continue;
    const own = copies[id]?.path;
    // It was imported from this very folder.
    if (!own && originals.has(chat.source_id ?? '')) continue;
    const isUsable = (path: string): boolean =>
      path === own || !(taken.has(path) || existsSync(join(folder, path)));
    let copy = 1;
    while (!isUsable(sessionName(chat, copy).path)) copy++;
    const { text, row } = sessionOf(await redacted(chat), copy);
    // Once a copy has a name it keeps it, even if the chat's date is edited.
    row.path = own ?? row.path;
    taken.add(row.path);
    copies[id] = { path: row.path };
    round.push({ id, stamp, text, row });
    size += text.length;
  }
  if (round.length === 0) return;

  await save();
  for (const day of uniq(round.map(({ row }) => dirname(row.path)))) await makeFolder(join(folder, day));
  for (const batch of chunk(round, FILES_AT_ONCE))
    await Promise.all(batch.map(({ row, text }) => replaceFile(join(folder, row.path), text)));
  const rows = round.map(({ row }) => row);
  await relist(
    folder,
    rows.map(({ path }) => path),
    rows,
  );
  for (const { id, stamp, row } of round) copies[id] = { path: row.path, stamp };
  await save();
}

async function redacted(chat: Chat): Promise<Chat> {
  const messages = [];
  for (const message of activePath(chat))
    messages.push({
      ...message,
      content: message.role === 'tool' ? '' : await withoutSecrets(message.content),
    });
  return { ...chat, title: await titleWithoutSecrets(chat), messages };
}
