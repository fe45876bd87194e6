// What coding agents did: across the library by day, and within one session by file.

import { sumBy } from 'es-toolkit';
import { compactNumber, plural } from './base/text';
import type { Action } from './chat/schema';
import { describeCost } from './context/quote';

/** One prompt to a coding agent, and what came of it. */
export interface AgentTurn {
  /** The chat, and the prompt in it. */
  id: string;
  message: string;
  title: string;
  agent: string;
  project: string | null;
  time: string;
  /** In this computer's time zone. */
  day: string;
  /** The start of the prompt. */
  asked: string;
  changed: string[];
  /** A line for each action that failed. */
  failed: string[];
  actions: number;
  tokens: number;
  /** In US dollars. Null if it is not known. */
  cost: number | null;
  /** Some of the cost rests on a guess at a model's price. */
  estimated?: true;
}

export interface Activity {
  /** The newest first. */
  turns: AgentTurn[];
  hasEarlier: boolean;
}

/** Days, the newest first, each with its projects, and those with their turns in the order in which they happened. */
export function byDayAndProject(turns: AgentTurn[]): [string, [string, AgentTurn[]][]][] {
  return [...Map.groupBy(turns, ({ day }) => day)].map(([day, ofDay]) => [
    day,
    [...Map.groupBy(ofDay, ({ project }) => project ?? 'No project')].map(([name, own]) => [
      name,
      own.toReversed(),
    ]),
  ]);
}

export function describeUse(turns: AgentTurn[]): string {
  const [tokens, cost] = [sumBy(turns, (turn) => turn.tokens), sumBy(turns, (turn) => turn.cost ?? 0)];
  const isPart = turns.some((turn) => turn.tokens > 0 && turn.cost === null);
  const price = describeCost(
    cost,
    turns.some(({ estimated }) => estimated),
  );
  return [tokens && `${compactNumber(tokens)} tokens`, cost && `${isPart ? 'over ' : ''}${price}`]
    .filter(Boolean)
    .join(' · ');
}

export function describeTurns(turns: AgentTurn[]): string {
  const files = new Set(turns.flatMap(({ project, changed }) => changed.map((path) => `${project}/${path}`)))
    .size;
  const failed = sumBy(turns, (turn) => turn.failed.length);
  const parts = [
    files && `${plural(files, 'file')} changed`,
    failed && `${failed} failed`,
    describeUse(turns),
  ];
  return [plural(turns.length, 'prompt'), ...parts].filter(Boolean).join(' · ');
}

export interface FilesChanged {
  files: { path: string; added: number; removed: number }[];
  /** The one whose `changes` these are. */
  path?: string;
  changes: FileChange[];
}

/** One change to a file, with the prompt that led to it. */
export interface FileChange {
  message: string;
  asked: string;
  action: Action;
}
