import { existsSync, readFileSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { attempt, chunk, uniq } from 'es-toolkit';
import { asRecord, type Loose } from '#shared/base/json';
import type { Chat } from '#shared/chat/schema';
import { activePath } from '#shared/chat/tree';
import type { SessionRow } from '../../../formats/writers/dotaios';
import { sessionName, sessionOf } from '../../../formats/writers/dotaios';
import { loadChat } from '../../../store/library/index-files';
import type { Library } from '../../../store/library/library';
import { seenBy, titleWithoutSecrets, withoutSecrets } from '../../../store/privacy/visibility';
import {
  entriesOf,
  isLeftover,
  makeFolder,
  readJson,
  removeDurably,
  replaceFile,
  stampOf,
  writeDurably,
} from '../../../system/files';
import { rm } from '../../../system/held-files';
import type { Home } from '../../../system/home';
import { INDEX_PATH, lockIndex } from '../../export/dotaios-folder';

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
  await removeDurably(paths.map((path) => join(folder, path)));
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

/** Each line of a folder's `index.jsonl`, with what can be read of it. */
export function listedIn(folder: string): { line: string; row: Loose }[] {
  const index = join(folder, INDEX_PATH);
  const lines = existsSync(index) ? readFileSync(index, 'utf8').split('\n') : [];
  return lines
    .filter((line) => line.trim())
    .map((line) => ({ line, row: asRecord(attempt(() => JSON.parse(line.trim()))[1]) }));
}

/** Replaces the rows for some paths. Other programs' lines stay as they are. */
export async function relist(folder: string, paths: string[], rows: SessionRow[] = []): Promise<void> {
  const index = join(folder, INDEX_PATH);
  await makeFolder(dirname(index));
  await using _lock = await lockIndex(index);
  const stamp = stampOf(index);
  const replaced = new Set(paths);
  const kept = listedIn(folder).filter(({ row }) => !replaced.has(String(row.path).replaceAll('\\', '/')));
  const lines = [...kept.map(({ line }) => line), ...rows.map((row) => JSON.stringify(row))];
  await writeDurably(index, lines.map((line) => `${line}\n`).join(''), stamp);
}

export interface Copy {
  /** In the mirror's folder. */
  path: string;
  /** Of the chat's files when it was copied. Absent until the copy is written and listed. */
  stamp?: string;
}

/**
 * The files that are ours, by folder and chat id. A copy is entered before it is written and dropped after it
 * is removed, so a kill never leaves one that nothing would remove. It holds no text.
 */
export type CopyLedger = Record<string, Record<string, Copy>>;

const ledgerFile = (home: Home): string => join(home.state, 'mirror-copies.json');

export function readLedger(home: Home): CopyLedger {
  return existsSync(ledgerFile(home)) ? readJson(ledgerFile(home)) : {};
}

export function writeLedger(home: Home, ledger: CopyLedger): Promise<void> {
  return writeDurably(ledgerFile(home), JSON.stringify(ledger));
}
