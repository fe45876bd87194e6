// Actions in words, and where they fall in a message's text.

import { uniq } from 'es-toolkit';
import { plural } from '../base/text';
import { type ActionKind, isChange } from './actions';
import type { Action } from './schema';

export const VERBS: Record<ActionKind, string> = {
  read: 'Read',
  edit: 'Edited',
  write: 'Wrote',
  delete: 'Deleted',
  run: 'Ran',
  search: 'Searched',
  fetch: 'Fetched',
  agent: 'Delegated',
  tool: 'Called',
};

const MOST_NAMED = 2;
const LONGEST_LABEL = 80;

export const oneLine = (text: string, longest = Infinity): string => {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > longest ? `${line.slice(0, longest).toWellFormed()}…` : line;
};

export const fileName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

/** Whether the file really was changed. */
export const hasChanged = (action: Action): boolean => isChange(action) && !action.status;

export function outcomeOf({ status, exit }: Action): string | undefined {
  return status === 'unfinished'
    ? 'no result'
    : status && (exit ? `failed with exit code ${exit}` : 'failed');
}

export function describeAction(action: Action): string {
  const { kind, target, added = 0, removed = 0, delegated } = action;
  const notes = [
    added + removed > 0 && `+${added} -${removed}`,
    outcomeOf(action),
    delegated && 'by a subagent',
  ];
  const note = notes.filter(Boolean).join(', ');
  return `${VERBS[kind]} ${oneLine(target)}${note && ` (${note})`}`;
}

/** The actions between two stretches of a message's text, as their folded line shows them. */
export interface Run {
  at: number;
  count: number;
  summary: string;
  failed: number;
}

export function runsOf(actions: Action[]): Run[] {
  return [...Map.groupBy(actions, ({ at }) => at)].map(([at, run]) => ({
    at,
    count: run.length,
    summary: summaryOf(run),
    failed: run.filter(({ status }) => status === 'failed').length,
  }));
}

function summaryOf(actions: Action[]): string {
  const [first] = actions;
  if (first && actions.length === 1) return `${VERBS[first.kind]} ${oneLine(first.target, LONGEST_LABEL)}`;
  const of = (...kinds: ActionKind[]): Action[] => actions.filter(({ kind }) => kinds.includes(kind));
  const filesIn = (some: Action[]): string[] => uniq(some.map(({ target }) => target));
  const counted = (verb: string, { length }: unknown[], noun: string): string | false =>
    length > 0 && `${verb} ${plural(length, noun)}`;
  const changed = filesIn(actions.filter(hasChanged));
  const parts = [
    changed.length > 0 && changed.length <= MOST_NAMED
      ? `changed ${changed.map(fileName).join(' and ')}`
      : counted('changed', changed, 'file'),
    counted(
      'tried',
      actions.filter((each) => isChange(each) && each.status),
      'edit',
    ),
    counted('ran', of('run'), 'command'),
    counted('read', filesIn(of('read')), 'file'),
    of('search').length === 1 ? 'searched once' : counted('searched', of('search'), 'time'),
    counted('started', of('agent'), 'subagent'),
    counted('called', of('tool', 'fetch'), 'tool'),
  ];
  const text = parts.filter(Boolean).join(', ');
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * A text cut where its runs fall, each with the words before it. The last piece has no run. A text may have been
 * reworded since, so a cut moves on to the end of its paragraph.
 */
export function interleaved<Item extends { at: number }>(
  content: string,
  runs: Item[],
): { from: number; text: string; run?: Item }[] {
  let from = 0;
  return [...runs, undefined].map((run) => {
    const end = !run ? -1 : run.at <= from ? from : content.indexOf('\n\n', run.at);
    const piece = { from, text: content.slice(from, end < 0 ? undefined : end), run };
    from += piece.text.length;
    return piece;
  });
}
