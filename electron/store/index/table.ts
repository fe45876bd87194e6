// The window's table of chats, which the library's index and the Trash's both answer.
import { compact, mapValues } from 'es-toolkit';
import { CHAT_MARKS } from '#shared/chat/agents';
import { UNTITLED } from '#shared/chat/title';
import type { Column, MonthCount, Subset, TableRow, Untidy } from '#shared/ipc/table';
import { caseless } from '../../system/sqlite';
import type { ChatIndex } from './chat-index';
import { NOT_AMONG } from './filter';
import { ROW_COLUMNS } from './list';
import { withBooleanMarks } from './sidebar-list';

/** In characters: a greeting or a test, and its answer. */
const ONE_LINE = 200;
/** What the apps that we import from call a chat that has no name. */
const NO_NAMES = ['', UNTITLED.toLowerCase(), 'new conversation', 'untitled', 'untitled chat'];
/** Of chats with the same messages, the first in this order is the one to keep. */
const BEST_KEPT = "pinned DESC, project IS NULL, tags = '[]', archived, date, id";

/** A pin says that a chat matters, so none is suggested. */
const UNTIDY: Record<Untidy, string> = {
  'one-line': `NOT pinned AND kind = 'chat' AND messages <= 2 AND size <= ${ONE_LINE}`,
  untitled: `NOT pinned AND lower(trim(title)) IN (${NO_NAMES.map((name) => `'${name}'`)})`,
  duplicate: `NOT pinned AND key IN (SELECT key FROM (
    SELECT key, row_number() OVER (PARTITION BY digest ORDER BY ${BEST_KEPT}) AS copy FROM chats
    WHERE digest IN (SELECT digest FROM chats GROUP BY digest HAVING count(*) > 1)) WHERE copy > 1)`,
};

/** The index alone cannot tell which chats are private, so those are given by their ids. */
const SUBSETS: Record<Subset, string> = {
  active: 'NOT archived',
  archived: 'archived',
  pinned: 'pinned',
  private: 'id IN (SELECT value FROM json_each(?))',
  ...UNTIDY,
};

/** Without `keys`, any chat. */
export interface Among {
  keys?: number[];
  only?: Subset;
  privateIds?: string[];
  without?: string[];
}

function chatsAmong({ keys, only, privateIds = [], without }: Among): [source: string, ...values: string[]] {
  const conditions = [
    only ? SUBSETS[only] : 'true',
    keys && 'key IN (SELECT value FROM json_each(?))',
    without && NOT_AMONG,
  ];
  const lists = compact([only === 'private' && privateIds, keys, without]);
  return [`chats WHERE ${compact(conditions).join(' AND ')}`, ...lists.map((list) => JSON.stringify(list))];
}

/** Those with nothing in the column come last either way, and equals by their latest activity. */
export function sortedKeys(index: ChatIndex, among: Among, sort: Column, isDescending: boolean): number[] {
  const [source, ...values] = chatsAmong(among);
  const column = ['title', 'agent', 'project'].includes(sort) ? caseless(sort) : sort;
  const order = `${column} ${isDescending ? 'DESC' : 'ASC'} NULLS LAST, updated DESC, key DESC`;
  return index.columns(['key'], `(SELECT key FROM ${source} ORDER BY ${order})`, ...values)[0] ?? [];
}

const IN_GIVEN_ORDER = 'json_each(?) AS given CROSS JOIN chats ON chats.key = given.value ORDER BY given.key';

export function rowsAt(index: ChatIndex, keys: number[]): TableRow[] {
  const sql = `SELECT chats.${ROW_COLUMNS}, ${CHAT_MARKS}, cost, deleted FROM ${IN_GIVEN_ORDER}`;
  return index.all<TableRow>(sql, JSON.stringify(keys)).map(withBooleanMarks);
}

export function idsAt(index: ChatIndex, keys: number[]): string[] {
  const rows = index.all<{ id: string }>(`SELECT chats.id FROM ${IN_GIVEN_ORDER}`, JSON.stringify(keys));
  return rows.map(({ id }) => id);
}

export function countByMonth(index: ChatIndex, among: Among): MonthCount[] {
  const [source, ...values] = chatsAmong(among);
  // Local time is slow to work out, and changes the month only on its first and last days.
  const month = `iif(substr(updated, 9, 2) BETWEEN '02' AND '27',
    substr(updated, 1, 7), strftime('%Y-%m', updated, 'localtime'))`;
  return index.all(
    `SELECT ${month} AS month, agent, count(*) AS chats FROM ${source} GROUP BY 1, 2 HAVING month NOT NULL ORDER BY 1, 2`,
    ...values,
  );
}

export function countUntidy(index: ChatIndex, keys?: number[]): Record<Untidy, number> {
  return mapValues(UNTIDY, (_, only) => {
    const [source, ...values] = chatsAmong({ keys, only });
    return index.get<{ n: number }>(`SELECT count(*) AS n FROM ${source}`, ...values)?.n ?? 0;
  });
}
