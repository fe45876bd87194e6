import type { ChatRow } from '#shared/chat/view';
import type { ChatFilter, Label, Labels } from '#shared/search';
import { caseless } from '../system/sqlite';
import type { ChatIndex } from './chat-index';
import { filterSql } from './filter';

export const ROW_COLUMNS = 'id, title, date, updated, agent, project, messages';

/** The most recently active first. A negative limit lists all. */
export function listChats(index: ChatIndex, filter: ChatFilter, offset: number, limit: number): ChatRow[] {
  const { where, values } = filterSql(filter);
  const sql = `SELECT ${ROW_COLUMNS} FROM chats WHERE ${where} ORDER BY updated DESC, key DESC LIMIT ? OFFSET ?`;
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
  const counted = (name: string, source: string): Label[] =>
    index.all(
      `SELECT min(${name}) AS name, count(DISTINCT chats.key) AS chats FROM ${source} WHERE ${name} <> '' AND ${where}
       GROUP BY ${caseless(name)} ORDER BY 2 DESC, 1 COLLATE NOCASE`,
      ...values,
    );
  return {
    agents: counted('agent', 'chats'),
    projects: counted('project', 'chats'),
    tags: counted('value', 'chats, json_each(tags)'),
  };
}
