import type { SQLInputValue } from 'node:sqlite';
import { type Json, toJson } from '#shared/base/json';
import { CHAT_MARKS } from '#shared/chat/agents';
import type { Chat, Message } from '#shared/chat/schema';
import { excludedIn, isTitleExcluded } from '#shared/chat/withheld';
import { type ChatView, shownMessage, viewOf } from '#shared/chat-view';
import type { StampedFile } from '../../system/files';
import { damagedError } from '../../system/sqlite';
import { originOf } from '../chats/origin';
import { bodyOf, messagesIn } from './body';
import type { ChatIndex } from './chat-index';
import { checksumOf, type Postings } from './full-text';
import { type Link, linksOf, putLinks } from './links';
import { passagesOf, passagesOfNote, readPassage } from './passages';
import { postingsOf } from './postings';
import { CHAT_COLUMNS } from './schema';
import { putTurns, type TurnRow, turnRowsOf } from './turns';

/** In one turn with the lock. */
const DROPPED_AT_ONCE = 200;

export function putFile(
  index: ChatIndex,
  file: StampedFile,
  holds: { chat?: string; problem?: string },
): void {
  index.run(
    'REPLACE INTO files VALUES (?, ?, ?, ?)',
    file.path,
    file.stamp,
    holds.chat ?? null,
    holds.problem ?? null,
  );
}

export function forgetFile(index: ChatIndex, path: string): void {
  index.run('DELETE FROM files WHERE path = ?', path);
}

interface Passage {
  body: Uint8Array;
  title: string;
  count: number;
  opening: string;
  excluded: 0 | 1;
  postings?: ReturnType<typeof postingsOf>;
}

/** A chat as the index stores it. Any thread can make one, and it is cheap to send to another. */
export interface ChatEntry {
  id: string;
  row: SQLInputValue[];
  view: Json<ChatView>;
  passages: Passage[];
  links: Link[];
  turns: TurnRow[];
}

type Head = Pick<ChatEntry, 'id' | 'row' | 'view'>;

function headOf(chat: Chat): Head {
  const origin = originOf(chat);
  const row = Object.values(CHAT_COLUMNS).map(([, read]) => read(chat, origin));
  return { id: chat.id, row, view: toJson(viewOf(chat)) };
}

export function entryOf(chat: Chat): ChatEntry {
  const excluded = excludedIn(chat);
  const passages = stored(chat.title, passagesOf(chat, excluded), excluded, isTitleExcluded(chat, excluded));
  return {
    ...headOf(chat),
    passages,
    links: linksOf(chat),
    turns: turnRowsOf(chat, excluded),
  };
}

/** With its words worked out too, which otherwise waits until a passage proves to be new. */
export function fullEntryOf(chat: Chat): ChatEntry {
  const entry = entryOf(chat);
  for (const passage of entry.passages)
    passage.postings = postingsOf(passage.title, messagesIn(passage.body));
  return entry;
}

function stored(
  ownTitle: string,
  passages: Message[][],
  excluded = new Set<string>(),
  hidesTitle = false,
): Passage[] {
  const isExcluded = ([first]: Message[]): boolean => !!first && excluded.has(first.id);
  // The title goes with the first passage that is as widely shown.
  const titled = Math.max(
    0,
    passages.findIndex((each) => isExcluded(each) === hidesTitle),
  );
  return passages.map((messages, number) => ({
    // As SQLite will hand it back.
    title: number === titled ? ownTitle.toWellFormed().replaceAll('\0', ' ') : '',
    count: messages.length,
    opening: messages[0]?.id ?? '',
    excluded: isExcluded(messages) ? 1 : 0,
    body: bodyOf(messages.map(shownMessage)),
  }));
}

/** Indexes a chat. Passages that have not changed are left as they are. */
export function putEntry(index: ChatIndex, { passages, links, turns, ...head }: ChatEntry): void {
  const key = putHead(index, head);
  putPassages(index, key, passages);
  putLinks(index, key, links);
  putTurns(index, key, turns);
}

function putHead(index: ChatIndex, { id, row, view }: Head): number {
  const key = index.run(`REPLACE INTO chats VALUES (?, ${row.map(() => '?')})`, keyOf(index, id), ...row);
  index.run('REPLACE INTO views VALUES (?, ?)', key, view);
  return key;
}

/** No passage, link or turn depends on these, except that the time of the title says who may see that. */
const LABELS: string[] = ['project', 'tags', ...CHAT_MARKS, 'set_at'];

export const isOnlyRelabelled = (before: Chat, after: Chat): boolean =>
  before.set_at?.title === after.set_at?.title &&
  (Object.keys({ ...before, ...after }) as (keyof Chat)[]).every(
    (key) => LABELS.includes(key) || before[key] === after[key],
  );

/** For an indexed chat that `isOnlyRelabelled`. */
export const putLabels = (index: ChatIndex, chat: Chat): void => void putHead(index, headOf(chat));

export const putChat = (index: ChatIndex, chat: Chat): void => putEntry(index, entryOf(chat));

export interface Note {
  path: string;
  title: string;
  project: string | null;
  date: string;
  text: string;
}

export function putNote(index: ChatIndex, { path, title, project, date, text }: Note): void {
  const key = index.run(
    `REPLACE INTO notes VALUES (
       coalesce((SELECT key FROM notes WHERE path = ?1), (SELECT min(key) FROM notes) - 1, -1), ?1, ?2, ?3, ?4, ?4)`,
    path,
    title,
    project,
    date,
  );
  putPassages(index, key, stored(title, passagesOfNote(text)));
}

export function forgetNote(index: ChatIndex, path: string): void {
  const note = index.get<{ key: number }>('DELETE FROM notes WHERE path = ? RETURNING key', path);
  if (note) putPassages(index, note.key, []);
}

function putPassages(index: ChatIndex, owner: number, passages: Passage[]): void {
  const outdated = new Map(passagesIn(index, owner).map((passage) => [passage.opening, passage]));
  let first = 0;
  for (const passage of passages) {
    const old = outdated.get(passage.opening);
    outdated.delete(passage.opening);
    if (!old || !holds(index, old.key, passage)) putPassage(index, owner, first, passage, old?.key);
    else if (old.first !== first) index.run('UPDATE passages SET first = ? WHERE key = ?', first, old.key);
    first += passage.count;
  }
  for (const passage of outdated.values()) forgetPassage(index, passage.key);
}

function holds(index: ChatIndex, key: number, { title, body, excluded }: Passage): boolean {
  const sql = `SELECT 1 FROM bodies JOIN passages ON key = passage
    WHERE passage = ? AND title = ? AND body = ? AND excluded = ?`;
  return index.get(sql, key, title, body, excluded) !== undefined;
}

function putPassage(index: ChatIndex, owner: number, first: number, passage: Passage, oldKey?: number): void {
  const { title, body, count, opening } = passage;
  const before = oldKey === undefined ? undefined : postingsAt(index, oldKey);
  const { length, ...after } = passage.postings ?? postingsOf(title, messagesIn(body));
  if (oldKey !== undefined) removeRows(index, oldKey);
  const key = index.run(
    'INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
    oldKey ?? null,
    owner,
    first,
    count,
    length,
    opening,
    checksumOf(after),
    passage.excluded,
  );
  index.run('INSERT INTO bodies VALUES (?, ?, ?)', key, title, body);
  index.post({ key, before, after });
}

/** What the full-text tables were given for a passage. */
function postingsAt(index: ChatIndex, key: number, table = 'passages'): Postings {
  const { title, messages } = readPassage(index, key);
  const postings = postingsOf(title, messages);
  // They differ if a newer Electron splits words in another way, and the old ones could never be removed.
  if (!index.get(`SELECT 1 FROM ${table} WHERE key = ? AND checksum = ?`, key, checksumOf(postings)))
    throw damagedError('The index holds other words than its text.');
  return postings;
}

/** Taking words out costs as much as putting them in, so for a chat that `isTrashed` it waits for `forgetDropped`. */
export function forgetChat(index: ChatIndex, id: string, isTrashed = false): void {
  const key = keyOf(index, id);
  if (key === null) return;
  if (isTrashed) {
    index.run('INSERT INTO dropped SELECT key, checksum FROM passages WHERE chat = ?', key);
    index.run('DELETE FROM passages WHERE chat = ?', key);
  }
  for (const passage of passagesIn(index, key)) forgetPassage(index, passage.key);
  putLinks(index, key, []);
  putTurns(index, key, []);
  index.run('DELETE FROM views WHERE chat = ?', key);
  index.run('DELETE FROM chats WHERE key = ?', key);
}

/** Takes out the words of some passages that went to the Trash. False once there are none. */
export function forgetDropped(index: ChatIndex): boolean {
  return index.transaction(() => {
    const [keys = []] = index.columns(['key'], `(SELECT key FROM dropped LIMIT ${DROPPED_AT_ONCE})`);
    for (const key of keys) {
      index.post({ key, before: postingsAt(index, key, 'dropped') });
      removeRows(index, key);
      index.run('DELETE FROM dropped WHERE key = ?', key);
    }
    return keys.length > 0;
  });
}

function keyOf(index: ChatIndex, id: string): number | null {
  return index.get<{ key: number }>('SELECT key FROM chats WHERE id = ?', id)?.key ?? null;
}

function passagesIn(index: ChatIndex, chat: number): { key: number; first: number; opening: string }[] {
  return index.all('SELECT key, first, opening FROM passages WHERE chat = ?', chat);
}

function forgetPassage(index: ChatIndex, key: number): void {
  index.post({ key, before: postingsAt(index, key) });
  removeRows(index, key);
}

function removeRows(index: ChatIndex, key: number): void {
  index.run('DELETE FROM bodies WHERE passage = ?', key);
  index.run('DELETE FROM passages WHERE key = ?', key);
}
