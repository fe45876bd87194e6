// The groups of the chat list, and which of them are folded away.
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { localTime } from '#shared/base/text';
import type { Fold, ListedChat } from '#shared/ipc/organise';
import { monthName } from '../ui/dates';

const PINNED = 'Pinned';
/** More would push today's chats out of sight, so until the user says otherwise they are folded. */
const MOST_PINS = 5;
const END_OF_TIME = '9999';
/** Each begins so many days ago. Earlier chats go by their month, such as `2026-12`. */
const RECENT = [
  ['Today', 0],
  ['Yesterday', 1],
  ['Previous 7 days', 7],
] as const;

/** By group: whether the user folded it or opened it. */
export const useFolds = create<Record<string, boolean>>()(persist(() => ({}), { name: 'folded-groups' }));

export const setFolded = (group: string, isFolded: boolean): void =>
  void useFolds.setState({ [group]: isFolded });

function recentFolds(now: Date): Fold[] {
  let before = END_OF_TIME;
  return RECENT.map(([group, days]) => {
    const since = new Date(now.getFullYear(), now.getMonth(), now.getDate() - days).toISOString();
    const fold = { group, since, before };
    before = since;
    return fold;
  });
}

export function groupOf({ pinned, updated }: ListedChat, now = new Date()): string {
  if (pinned) return PINNED;
  return recentFolds(now).find(({ since = '' }) => updated >= since)?.group ?? localTime(updated).slice(0, 7);
}

const isMonth = (group: string): boolean => /^\d{4}-\d\d$/.test(group);

export const nameOfGroup = (group: string): string =>
  isMonth(group) ? monthName(`${group}-15T12:00`) : group;

/** In the list's order. */
export function foldsNow(folded = useFolds.getState(), now = new Date()): Fold[] {
  const recent = recentFolds(now);
  const months = Object.keys(folded)
    .filter(isMonth)
    .sort()
    .reverse()
    .map((group): Fold => {
      const start = new Date(`${group}-01T00:00`);
      const end = new Date(start.getFullYear(), start.getMonth() + 1).toISOString();
      return { group, since: start.toISOString(), before: [end, recent.at(-1)?.since].sort()[0] };
    });
  const pins = folded[PINNED] === false ? [] : [{ group: PINNED, above: folded[PINNED] ? 0 : MOST_PINS }];
  return [...pins, ...[...recent, ...months].filter(({ group }) => folded[group])];
}

/** Whether a folded group's heading comes before a chat. */
export const isAbove = ({ since }: Fold, row: ListedChat): boolean =>
  since === undefined || (!row.pinned && since > row.updated);
