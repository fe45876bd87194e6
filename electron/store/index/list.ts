import { coded } from '#shared/base/errors';
import type { ChatRow } from '#shared/chat-view';
import type { ChatFilter, Label, Labels } from '#shared/search';
import { NOTE_AGENT } from '#shared/search-operators';
import type { Stamp } from '../../system/files';
import { caseless } from '../../system/sqlite';
import type { ChatIndex } from './chat-index';
import { filterSql } from './filter';

export const ROW_COLUMNS = 'id, title, date, updated, agent, project, messages';

/** The most recently active first, or deleted. A negative limit lists all. */
export function listChats(
  index: ChatIndex,
  filter: ChatFilter,
  offset: number,
  limit: number,
  by: 'updated' | 'deleted' = 'updated',
): ChatRow[] {
  const { where, values } = filterSql(filter);
  const sql = `SELECT ${ROW_COLUMNS} FROM chats WHERE ${where} ORDER BY ${by} DESC, key DESC LIMIT ? OFFSET ?`;
  return index.all(sql, ...values, limit, offset);
}

export function countChats(index: ChatIndex, filter: ChatFilter): number {
  const { where, values } = filterSql(filter);
  return (
    index.get<{ total: number }>(`SELECT count(*) AS total FROM chats WHERE ${where}`, ...values)?.total ?? 0
  );
}

/** Names that differ only in case or normal form are one, as they are to a filter. */
export function labelsInUse(index: ChatIndex, { where, values } = filterSql({})): Labels {
  const counted = (name: string, source: string, key = caseless(name)): Label[] =>
    index.all(
      `SELECT min(${name}) AS name, count(DISTINCT chats.key) AS chats FROM ${source} WHERE ${name} <> '' AND ${where}
       GROUP BY ${key} ORDER BY 2 DESC, 1 COLLATE NOCASE`,
      ...values,
    );
  return {
    agents: counted('agent', 'chats'),
    projects: counted('project', 'chats', 'project_key'),
    tags: counted('value', 'chats, json_each(tags)'),
  };
}

/** Each spelling of a project that some chat has. */
export function projectSpellings(index: ChatIndex): (Label & { updated: string })[] {
  return index.all(`SELECT project AS name, count(*) AS chats, max(updated) AS updated FROM chats
                    WHERE project_key NOT NULL GROUP BY project_key, project ORDER BY 1`);
}

/** The chats of coding agents whose project the user has not chosen. */
export function chatsInFolders(index: ChatIndex): { id: string; project?: string; cwd: string }[] {
  return index.all(`SELECT id, project, json ->> '$.head.cwd' AS cwd FROM chats JOIN views ON chat = chats.key
                    WHERE json ->> '$.head.cwd' NOT NULL AND json ->> '$.head.set_at.project' IS NULL`);
}

/** Archived ones too, and the oldest first. */
export function everyId(index: ChatIndex): string[] {
  return index.all<{ id: string }>('SELECT id FROM chats ORDER BY date, id').map(({ id }) => id);
}

/** What decides whether a chat is private. */
export interface Marks {
  id?: string;
  private?: boolean | number;
  project?: string | null;
}

/** Of the chats whose ids start so, the latest to begin first. */
export function listMarks(index: ChatIndex, { prefix = '', kind = '%' } = {}): (Marks & { id: string })[] {
  const sql = `SELECT id, private, project FROM chats WHERE id >= ?1 AND id < ?1 || 'g' AND kind LIKE ?2
               ORDER BY date DESC, id`;
  return index.all(sql, prefix.toLowerCase(), kind);
}

/** Every chat, the least recently active first, with a stamp that changes when any of its files does. */
export function listStamps(index: ChatIndex): (Marks & { id: string; stamp: Stamp })[] {
  return index.all(`SELECT id, private, project, group_concat(stamp) AS stamp FROM chats JOIN files ON chat = id
                    GROUP BY id ORDER BY updated, id`);
}

export function notePaths(index: ChatIndex): string[] {
  return index.all<{ path: string }>('SELECT path FROM notes ORDER BY path').map(({ path }) => path);
}

/** With its first passage, to show when no word chose one. */
export function rowAt(index: ChatIndex, key: number): ChatRow & { passage: number } {
  const passage = '(SELECT key FROM passages WHERE chat = ?1 ORDER BY first LIMIT 1) AS passage';
  const sql =
    key > 0
      ? `SELECT ${ROW_COLUMNS}, ${passage} FROM chats WHERE key = ?1`
      : `SELECT path AS id, title, date, updated, '${NOTE_AGENT}' AS agent, project, 0 AS messages, ${passage}
         FROM notes WHERE key = ?1`;
  return index.get(sql, key) as ChatRow & { passage: number };
}

/** The one id, among those that start as the user typed, that they can mean. */
export function onlyMatch(prefix: string, matches: string[], place = 'the library'): string {
  const [id, another] = matches;
  if (!id || !prefix) throw coded('noIdStartsSo', { place, prefix });
  if (another) throw coded('idAmbiguous', { prefix });
  return id;
}
