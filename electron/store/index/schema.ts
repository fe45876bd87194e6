import type { SQLInputValue } from 'node:sqlite';
import { sumBy } from 'es-toolkit';
import { CHAT_MARKS } from '#shared/chat/agents';
import type { Chat, Message } from '#shared/chat/schema';
import { activePath } from '#shared/chat/tree';
import { totalsOf } from '#shared/chat-view';
import { projectKey } from '#shared/memory';
import { hashOf } from '../../system/hash';

/** Raise this with any change below, or to what is indexed: an index of another version is rebuilt. */
export const INDEX_VERSION = 17;

/** Passages are large, and larger pages mean fewer writes and checkpoints. */
export const PAGE_SIZE = 16384;

/** What the full-text tables take as part of a word, besides letters and digits. */
export const WORD_SIGNS = '+#';

const iso = (time: string): string => new Date(time).toISOString();

const besideText = ({ attachments, images, tool_calls, actions }: Message): unknown[] =>
  [attachments, images, tool_calls, actions].flatMap((each): unknown[] => each ?? []);

/** In characters. A file, a picture or anything that a tool did counts as a page. */
const sizeOf = (message: Message): number => message.content.length + 2000 * besideText(message).length;

/** The same for two chats that say the same on every branch, whatever their ids and times. */
function digestOf({ messages }: Chat): string | null {
  const said = messages.map((each) => hashOf(each.role, each.content, JSON.stringify(besideText(each))));
  return said.length > 0 ? hashOf(said.join()) : null;
}

/** What lists, filters and rules read of a chat without opening it: each column's type, and its value. */
export const CHAT_COLUMNS: Record<string, [type: string, (chat: Chat, origin: string) => SQLInputValue]> = {
  id: ['TEXT NOT NULL UNIQUE', ({ id }) => id],
  kind: ['TEXT', ({ kind }) => kind],
  title: ['TEXT', ({ title }) => title],
  date: ['TEXT', ({ date }) => iso(date)],
  updated: ['TEXT', ({ updated }) => iso(updated)],
  agent: ['TEXT', ({ agent }) => agent],
  project: ['TEXT', ({ project }) => project || null],
  project_key: ['TEXT', ({ project }) => (project ? projectKey(project) : null)],
  tags: ['TEXT', ({ tags = [] }) => JSON.stringify(tags)],
  ...Object.fromEntries(CHAT_MARKS.map((mark) => [mark, ['INTEGER', (chat: Chat) => Number(!!chat[mark])]])),
  messages: ['INTEGER', (chat) => activePath(chat).length],
  cost: ['REAL', ({ messages }) => totalsOf(messages).cost],
  size: ['INTEGER', ({ messages }) => sumBy(messages, sizeOf)],
  digest: ['TEXT', digestOf],
  // Only the Trash's own index fills it in.
  deleted: ['TEXT', () => null],
  origin: ['TEXT', (_, origin) => origin],
  used: ['TEXT', ({ set_at }) => (set_at?.used ? iso(set_at.used) : null)],
};

export const INDEX_SCHEMA = `
  CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, chat TEXT, problem TEXT) WITHOUT ROWID;
  CREATE INDEX files_by_chat ON files (chat);
  CREATE INDEX files_with_problems ON files (path) WHERE problem NOT NULL;

  CREATE TABLE chats (
    key INTEGER PRIMARY KEY,
    ${Object.entries(CHAT_COLUMNS).map(([name, [type]]) => `${name} ${type}`)}
  );
  CREATE INDEX chats_by_use ON chats (used) WHERE used NOT NULL;
  CREATE INDEX chats_by_time ON chats (updated);
  CREATE INDEX chats_listed ON chats (archived, pinned, updated, agent);
  CREATE INDEX chats_by_project ON chats (project_key, updated, project) WHERE project_key NOT NULL;
  CREATE INDEX chats_by_digest ON chats (digest);
  CREATE INDEX chats_by_origin ON chats (origin);

  -- See links.ts.
  CREATE TABLE links (chat INTEGER, kind TEXT, target TEXT, PRIMARY KEY (chat, kind, target)) WITHOUT ROWID;
  CREATE INDEX links_by_target ON links (kind, target);

  -- See turns.ts.
  CREATE TABLE turns (
    chat INTEGER, position INTEGER, prompt TEXT, time TEXT, is_excluded INTEGER, level INTEGER,
    files TEXT, commands TEXT, digest TEXT, PRIMARY KEY (chat, position)
  );
  CREATE INDEX turns_by_time ON turns (time, prompt, chat);

  -- A note's key is negative, so that its passages can name it as their chat.
  CREATE TABLE notes (
    key INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    project TEXT,
    date TEXT NOT NULL,
    updated TEXT NOT NULL
  );

  -- Large values have tables of their own, so that scanning chats or passages stays cheap.
  CREATE TABLE views (chat INTEGER PRIMARY KEY, json TEXT NOT NULL);

  -- "first" is a position in the chat's active branch followed by its other messages; "opening" is that message's id.
  -- No key is used twice, since the full-text tables may still hold its struck-out words.
  CREATE TABLE passages (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL,
    first INTEGER NOT NULL,
    count INTEGER NOT NULL,
    length INTEGER NOT NULL,
    opening TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    excluded INTEGER NOT NULL
  );
  CREATE INDEX passages_excluded ON passages (chat) WHERE excluded;
  CREATE INDEX passages_by_chat ON passages (chat, first);
  CREATE TABLE bodies (passage INTEGER PRIMARY KEY, title TEXT NOT NULL, body BLOB NOT NULL);
  -- Passages of chats in the Trash, whose bodies and words stay until something is erased.
  CREATE TABLE dropped (key INTEGER PRIMARY KEY, checksum INTEGER NOT NULL);

  -- Each passage's words in order, which postings.ts has made ready, by who wrote them.
  CREATE VIRTUAL TABLE words USING fts5 (
    title, user, assistant, tool, system,
    content = '', tokenize = "ascii tokenchars '${WORD_SIGNS}'"
  );
  CREATE VIRTUAL TABLE vocabulary USING fts5vocab (words, instance);
  -- What would be slow to work out from the words: their stems, which recur or are in the title, and their starts.
  CREATE VIRTUAL TABLE tallies USING fts5 (
    tally, content = '', detail = none, tokenize = "ascii tokenchars '${WORD_SIGNS}'"
  );
  -- A row for each time that words were struck out of those two, and left in the file.
  CREATE TABLE struck_out (key INTEGER PRIMARY KEY AUTOINCREMENT);
  -- Merging segments less often takes a third off the cost of indexing, and adds little to a search.
  INSERT INTO words (words, rank) VALUES ('automerge', 16), ('crisismerge', 32), ('secure-delete', 1);
  INSERT INTO tallies (tallies, rank) VALUES ('automerge', 16), ('crisismerge', 32), ('secure-delete', 1);
`;
