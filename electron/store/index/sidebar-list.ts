// The window's list of chats: pinned first, the archive apart, and busy coding agents folded.
import { CHAT_MARKS, CODING_AGENTS } from '#shared/chat/agents';
import type { ChatRow } from '#shared/chat-view';
import type { Fold, ListedChat, Listing, ListView, SelectionSummary } from '#shared/ipc/organise';
import type { Label } from '#shared/search';
import type { ChatIndex } from './chat-index';
import { filterSql, NOT_AMONG } from './filter';
import { labelsInUse, ROW_COLUMNS } from './list';

const FOLD_ABOVE = 10;
const SHOWN_WHEN_FOLDED = 2;
/** As the index `chats_listed` has them. */
const ORDER = 'ORDER BY pinned DESC, updated DESC, agent DESC, key DESC';
const LOOSE = 'archived = 0 AND pinned = 0';

export function listPage(index: ChatIndex, view: ListView, offset: number, limit: number): Listing {
  const { where, values, folded, closed } = scopeOf(index, view);
  const sql = `SELECT ${ROW_COLUMNS}, ${CHAT_MARKS} FROM chats WHERE ${where} ${ORDER} LIMIT ? OFFSET ?`;
  return {
    rows: index.all<ListedChat>(sql, ...values, limit, offset).map(withBooleanMarks),
    total: countWhere(index, where, ...values),
    folded,
    closed,
    inArchive: countWhere(index, 'archived = 1'),
    inLibrary: countWhere(index, 'true'),
    hasActivity: index.get('SELECT 1 FROM turns') !== undefined,
  };
}

export function listIds(index: ChatIndex, view: ListView, offset: number, limit = -1): string[] {
  const { where, values } = scopeOf(index, view);
  const sql = `SELECT id FROM chats WHERE ${where} ${ORDER} LIMIT ? OFFSET ?`;
  return index.all<{ id: string }>(sql, ...values, limit, offset).map(({ id }) => id);
}

export function listRecent(index: ChatIndex, limit: number): ChatRow[] {
  return index.all(
    `SELECT ${ROW_COLUMNS} FROM chats WHERE NOT archived ORDER BY updated DESC LIMIT ?`,
    limit,
  );
}

export function unlisted(index: ChatIndex, view: ListView, ids: string[]): string[] {
  const { where, values } = scopeOf(index, view);
  const sql = `SELECT asked.value AS id FROM json_each(?) AS asked
               WHERE NOT EXISTS (SELECT 1 FROM chats WHERE chats.id = asked.value AND ${where})`;
  return index.all<{ id: string }>(sql, JSON.stringify(ids), ...values).map(({ id }) => id);
}

export function summarise(index: ChatIndex, ids: string[]): SelectionSummary {
  const among = { where: 'chats.id IN (SELECT value FROM json_each(?))', values: [JSON.stringify(ids)] };
  const { projects, tags } = labelsInUse(index, among);
  const marks = index.get<SelectionSummary>(
    `SELECT ${CHAT_MARKS.map((mark) => `min(${mark}) AS ${mark}`)} FROM chats WHERE ${among.where}`,
    ...among.values,
  );
  return withBooleanMarks({ ...marks, projects, tags });
}

/** The latest of each time that the cap goes by. */
export function latestUse(index: ChatIndex): unknown[] {
  const sql = 'SELECT (SELECT max(updated) FROM chats), (SELECT max(used) FROM chats WHERE used NOT NULL)';
  return Object.values(index.get<object>(sql) ?? {});
}

/** The chats beyond the newest `cap`. Pinned and spared ones are neither counted nor returned. */
export function idsOverCap(index: ChatIndex, cap: number, spared: string[]): string[] {
  const sql = `SELECT id FROM chats WHERE pinned = 0 AND ${NOT_AMONG}
               ORDER BY max(updated, coalesce(used, '')) DESC, key DESC LIMIT -1 OFFSET ?`;
  return index.all<{ id: string }>(sql, JSON.stringify(spared), cap).map(({ id }) => id);
}

interface Condition {
  where: string;
  values: string[];
}

function inFold({ since, before }: Fold): Condition {
  const { where, values } = filterSql({ since, before });
  return { where: `pinned = ${since === undefined ? 1 : 0} AND ${where}`, values };
}

function scopeOf(
  index: ChatIndex,
  { folds = [], ...view }: ListView,
): Condition & Pick<Listing, 'folded' | 'closed'> {
  const { where, values, folded } = withGroupsOpen(index, view);
  const closed = folds.flatMap((fold) => {
    const own = inFold(fold);
    const chats = countWhere(index, `${where} AND ${own.where}`, ...values, ...own.values);
    return chats > (fold.above ?? 0) ? { ...fold, chats } : [];
  });
  const hidden = closed.map(inFold);
  return {
    where: [where, ...hidden.map((each) => `NOT (${each.where})`)].join(' AND '),
    values: [...values, ...hidden.flatMap((each) => each.values)],
    folded,
    closed,
  };
}

function withGroupsOpen(
  index: ChatIndex,
  { archived, without = [], ...filter }: ListView,
): Condition & { folded: Label[] } {
  const { where, values } = filterSql(filter);
  const folded = archived || values.length > 0 ? [] : busyAgents(index);
  const latest = `SELECT key FROM chats WHERE ${LOOSE} AND agent = ? ${ORDER} LIMIT ${SHOWN_WHEN_FOLDED}`;
  const conditions = folded.map(() => `(pinned OR agent <> ? OR key IN (${latest}))`);
  values.push(...folded.flatMap(({ name }) => [name, name]));
  if (without.length > 0) {
    conditions.push(NOT_AMONG);
    values.push(JSON.stringify(without));
  }
  return {
    where: [`archived = ${archived ? 1 : 0}`, where, ...conditions].join(' AND '),
    values,
    folded,
  };
}

function busyAgents(index: ChatIndex): Label[] {
  return index.all(
    `SELECT agent AS name, count(*) AS chats FROM chats
     WHERE archived = 0 AND agent IN (${CODING_AGENTS.map(() => '?').join()})
     GROUP BY agent HAVING count(*) > ${FOLD_ABOVE} ORDER BY agent`,
    ...CODING_AGENTS,
  );
}

function countWhere(index: ChatIndex, where: string, ...values: string[]): number {
  return index.get<{ n: number }>(`SELECT count(*) AS n FROM chats WHERE ${where}`, ...values)?.n ?? 0;
}

export function withBooleanMarks<Row extends ListedChat | SelectionSummary>(row: Row): Row {
  return { ...row, ...Object.fromEntries(CHAT_MARKS.map((mark) => [mark, !!row[mark]])) };
}
