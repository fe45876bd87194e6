import { coded } from '#shared/base/errors';
import { projectKey } from '#shared/memory';
import type { ChatFilter } from '#shared/search';
import { caseless } from '../../system/sqlite';

const UNITS_MS: Record<string, number> = {
  h: 3_600_000,
  d: 86_400_000,
  w: 604_800_000,
  m: 2_592_000_000,
  y: 31_536_000_000,
};

/** A subquery is worked out once, not for each row. */
const isNamed = (column: string): string => `${caseless(column)} = (SELECT unicode_caseless(?))`;

/** Takes a list of ids, as JSON. */
export const NOT_AMONG = 'chats.id NOT IN (SELECT value FROM json_each(?))';

/** A condition on the `chats` table. */
export function filterSql({ agent, project, tag, since, before }: ChatFilter): {
  where: string;
  values: string[];
} {
  const conditions = Object.entries({
    [isNamed('agent')]: agent,
    'project_key = ?': project && projectKey(project),
    [`EXISTS (SELECT 1 FROM json_each(tags) WHERE ${isNamed('value')})`]: tag,
    'updated >= ?': since,
    'updated < ?': before,
  }).filter((condition): condition is [string, string] => condition[1] !== undefined);
  return {
    where: conditions.map(([sql]) => sql).join(' AND ') || 'true',
    values: conditions.map(([, value]) => value),
  };
}

/** Reads `7d` or `2027-01-02` as an ISO time. A bare date is the start of that day here. */
export function parseMoment(text: string, now = Date.now()): string {
  const [, count, unit = ''] = /^(\d+)\s*([hdwmy])$/.exec(text.trim().toLowerCase()) ?? [];
  const [, day, clock] = /^(\d{4}-\d\d-\d\d)([T ].+)?$/.exec(text.trim()) ?? [];
  const isRealDay = day !== undefined && new Date(day).toJSON()?.startsWith(day);
  const time = new Date(
    isRealDay ? day + (clock ?? 'T00:00') : now - Number(count) * (UNITS_MS[unit] ?? Number.NaN),
  );
  if (Number.isNaN(time.getTime())) {
    throw coded('notTime', { text });
  }
  return time.toISOString();
}
