// A row for each prompt to a coding agent, so that Activity, `file:` and `ran:` never open a chat's file.

import { escapeRegExp, sumBy, uniq } from 'es-toolkit';
import type { Activity, AgentTurn } from '#shared/activity';
import { localTime } from '#shared/base/text';
import { isChange, KEEP_LEVELS, type Keep, levelOf } from '#shared/chat/actions';
import { CODING_AGENTS } from '#shared/chat/agents';
import { describeAction, hasChanged, oneLine, outcomeOf, VERBS } from '#shared/chat/describe-actions';
import type { Action, Chat, Message } from '#shared/chat/schema';
import type { ShownMessage } from '#shared/chat-view';
import type { ChatFilter } from '#shared/search';
import type { ChatIndex } from './chat-index';
import { filterSql, parseMoment } from './filter';

const LONGEST_PROMPT = 240;
const LONGEST_FAILURE = 160;
const ABSOLUTE = /^(?:[\\/~]|\w+:)/;

type Digest = Pick<AgentTurn, 'asked' | 'changed' | 'failed' | 'actions' | 'tokens' | 'cost' | 'estimated'>;

/** In the order of the table's columns. Each line of `files` and `commands` is a target, a tab, and its verb. */
export type TurnRow = [
  prompt: string,
  time: string,
  isExcluded: number,
  level: number,
  files: string,
  commands: string,
  digest: string,
];

/** The exchanges that an agent's transcript gave, on every branch, each under its prompt. */
export function agentTurnsIn({ messages }: Chat): Map<Message, Message[]> {
  const prompts = new Map<string | null, Message>();
  for (const message of messages)
    prompts.set(message.id, (message.role !== 'user' && prompts.get(message.parent)) || message);
  const imported = messages.filter(({ source_hash, actions }) => source_hash ?? actions);
  return Map.groupBy(imported, (message) => prompts.get(message.id) ?? message);
}

export const askedIn = ({ content }: Message): string => oneLine(content.slice(0, 2000), LONGEST_PROMPT);

export function turnRowsOf(chat: Chat, excluded: Set<string>): TurnRow[] {
  const isAgents = CODING_AGENTS.some((agent) => agent === chat.agent);
  if (!isAgents && !chat.messages.some(({ actions }) => actions)) return [];
  const pathOf = (target: string): string =>
    (chat.cwd && !ABSOLUTE.test(target) ? `${chat.cwd}/${target.replace(/^\.\//, '')}` : target).replaceAll(
      '\\',
      '/',
    );
  const line = (target: string, action: Action): string =>
    `${oneLine(target)}\t${VERBS[action.kind]}${action.status ? ` (${outcomeOf(action)})` : ''}`;

  return [...agentTurnsIn(chat)].flatMap(([prompt, messages]): TurnRow[] => {
    const level = Math.max(...uniq(messages.map(levelOf)).map((each) => KEEP_LEVELS.indexOf(each)));
    // Such as a command that the tool answered itself.
    if (messages.length === 1 && level === 0) return [];
    const actions = messages.flatMap((message) => message.actions ?? []);
    const files = [...actions.filter(isChange), ...actions.filter(({ kind }) => kind === 'read')];
    const digest: Digest = {
      asked: askedIn(prompt),
      changed: uniq(actions.filter(hasChanged).map(({ target }) => target)),
      failed: actions
        .filter(({ status }) => status === 'failed')
        .map((action) => describeAction({ ...action, target: oneLine(action.target, LONGEST_FAILURE) })),
      actions: actions.length,
      tokens: sumBy(messages, ({ usage }) => (usage?.input ?? 0) + (usage?.output ?? 0)),
      cost: sumBy(messages, ({ usage }) => usage?.cost ?? 0) || null,
      estimated: messages.some(({ usage }) => usage?.estimated) || undefined,
    };
    return [
      [
        prompt.id,
        new Date(prompt.time ?? chat.date).toISOString(),
        Number(excluded.has(prompt.id)),
        level,
        uniq(files.map((action) => line(pathOf(action.target), action))).join('\n'),
        uniq(actions.flatMap((action) => (action.kind === 'run' ? line(action.target, action) : []))).join(
          '\n',
        ),
        JSON.stringify(digest),
      ],
    ];
  });
}

/** Rows that have not changed are left as they are. */
export function putTurns(index: ChatIndex, chat: number, rows: TurnRow[]): void {
  const columns = 'prompt, time, is_excluded, level, files, commands, digest';
  rows.forEach((row, position) => {
    index.run(
      `REPLACE INTO turns SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9 WHERE NOT EXISTS
         (SELECT 1 FROM turns WHERE (chat, position, ${columns}) = (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9))`,
      chat,
      position,
      ...row,
    );
  });
  index.run('DELETE FROM turns WHERE chat = ? AND position >= ?', chat, rows.length);
}

/** The chats of an agent that hold more than a level keeps. */
export function chatsAbove(index: ChatIndex, agent: string, keep: Keep): string[] {
  const sql =
    'SELECT id FROM chats WHERE agent = ? AND EXISTS (SELECT 1 FROM turns WHERE chat = key AND level > ?)';
  return index.all<{ id: string }>(sql, agent, KEEP_LEVELS.indexOf(keep)).map(({ id }) => id);
}

/** Whether any of these chats, or of all, holds more than words. */
export function hasActions(index: ChatIndex, ids?: string[]): boolean {
  const sql = `SELECT 1 FROM turns JOIN chats ON key = chat
    WHERE level > 0 AND (?1 IS NULL OR id IN (SELECT value FROM json_each(?1)))`;
  return index.get(sql, ids ? JSON.stringify(ids) : null) !== undefined;
}

/** The newest first. A negative limit lists all. */
export function listTurns(
  index: ChatIndex,
  { since = '', before = '9', ...filter }: ChatFilter,
  limit = -1,
): AgentTurn[] {
  const { where, values } = filterSql(filter);
  // A fork has copies of its original's turns. They count once, for the chat that stopped first.
  const sql = `SELECT id, prompt AS message, title, agent, project, time, turns.digest, min(updated) AS updated
    FROM turns CROSS JOIN chats ON key = chat WHERE time >= ? AND time < ? AND ${where}
    GROUP BY time, prompt ORDER BY time DESC, prompt DESC LIMIT ?`;
  return index
    .all<{ time: string; digest: string; updated: string }>(sql, since, before, ...values, limit)
    .map(({ digest, updated, ...row }) => ({
      ...row,
      day: localTime(row.time).slice(0, 10),
      ...JSON.parse(digest),
    }));
}

/** The days of the newest `count` turns, whole, so that a day's totals are right. */
export function latestDays(index: ChatIndex, filter: ChatFilter, count: number): Activity {
  const day = listTurns(index, filter, count).at(-1)?.day;
  if (!day) return { turns: [], hasEarlier: false };
  const start = parseMoment(day);
  return {
    turns: listTurns(index, { ...filter, since: start }),
    hasEarlier: listTurns(index, { ...filter, before: start }, 1).length > 0,
  };
}

/** What `file:` and `ran:` ask for. Another agent's search passes over excluded exchanges. */
export interface Touched {
  file?: string;
  ran?: string;
  hidesExcluded?: boolean;
}

/**
 * Each column that is asked of, with the expression that its line must match. A value starts at the start of a
 * word and may stop short, except after a file's extension. `*` stands for anything.
 */
function patternsOf({ file, ran }: Touched): [column: 'files' | 'commands', pattern: string][] {
  const patternOf = (value: string, isWhole: boolean): string => {
    const parts = oneLine(value).split('*').filter(Boolean).map(escapeRegExp);
    const start = /^[\p{L}\p{N}]/u.test(value) ? '(?<![\\p{L}\\p{N}])' : '';
    // Each part takes its first place after the one before, and is not tried at others.
    const rest = parts.slice(1).map((part, at) => `(?=([^\\t\\n]*?${part}))\\${at + 1}`);
    return `${start}${parts[0] ?? ''}${rest.join('')}${isWhole ? '(?![\\p{L}\\p{N}])' : ''}(?=[^\\t\\n]*\\t)`;
  };
  const path = file?.replaceAll('\\', '/').replace(/^\.\//, '');
  const patterns: ReturnType<typeof patternsOf> = [];
  if (path) patterns.push(['files', patternOf(path, /\.\w+$/.test(path))]);
  if (ran) patterns.push(['commands', patternOf(ran, false)]);
  return patterns;
}

/** Conditions on the `chats` table. */
export function touchedSql(touched: Touched): { where: string; values: string[] }[] {
  return patternsOf(touched).map(([column, pattern]) => ({
    where: `EXISTS (SELECT 1 FROM turns WHERE chat = key AND is_excluded <= ${Number(!touched.hidesExcluded)}
      AND ${column} <> '' AND ${column} REGEXP ?)`,
    values: [pattern],
  }));
}

/** The prompt that last led to what was asked for, in the chat that has this passage. A change beats a read. */
export function placeOfTouch(
  index: ChatIndex,
  passage: number,
  touched: Touched,
):
  | { message: ShownMessage; text: string; matches: { start: number; end: number; isWhole: true }[] }
  | undefined {
  const [column, pattern] = patternsOf(touched)[0] ?? [];
  if (!pattern) return undefined;
  const rows = index.all<{ prompt: string; lines: string; asked: string }>(
    `SELECT prompt, ${column} AS lines, digest ->> 'asked' AS asked FROM turns
     WHERE chat = (SELECT chat FROM passages WHERE key = ?) AND is_excluded <= ? AND ${column} REGEXP ?
     ORDER BY position DESC`,
    passage,
    Number(!touched.hidesExcluded),
    pattern,
  );
  const expression = new RegExp(pattern, 'iu');
  const places = rows.map(({ prompt, lines, asked }) => {
    const [target = '', verb = ''] =
      lines
        .split('\n')
        .find((line) => expression.test(line))
        ?.split('\t') ?? [];
    const { index: at = 0, 0: found = '' } = expression.exec(`${target}\t`) ?? {};
    const start = verb.length + 1 + at;
    return {
      message: { id: prompt, parent: null, role: 'user' as const, content: asked },
      text: `${verb} ${target} · Asked: ${asked}`,
      matches: [{ start, end: start + found.length, isWhole: true as const }],
    };
  });
  return places.find(({ text }) => !text.startsWith(VERBS.read)) ?? places[0];
}
