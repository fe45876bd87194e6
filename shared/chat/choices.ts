// A choice is the smallest thing that a person sets: one tag, one setting, one mark. Each has a key, such as
// `settings/memory`, under which `set_at` holds when it was last made. Those times settle merges.

import { isEqual, union } from 'es-toolkit';
import { isRecord } from '../base/json';
import { nameKey } from '../base/text';
import { CHAT_MARKS } from './agents';
import type { Chat, KeptFile, Message, Summary } from './schema';

interface Chosen {
  set_at?: Record<string, string>;
}

/** Where one kind of record keeps its choices. */
export interface Choices<Item> {
  fields: (keyof Item & string)[];
  /** The time of the latest among them. For a chat, `set_at` has one for each field. */
  latest?: keyof Item;
}

export const CHAT_CHOICES: Choices<Chat> = {
  fields: ['title', 'project', 'tags', ...CHAT_MARKS, 'settings', 'keep', 'focus', 'leaf'],
};
export const MARKS: Choices<Message> = { fields: ['excluded', 'pinned'], latest: 'marked_at' };
export const SUMMARY_CHOICES: Choices<Summary> = { fields: ['text', 'undone'], latest: 'changed_at' };

/** The values whose members are choices of their own. A list says what names a member. */
const RECORDS = ['settings', 'settings/tools', 'documents'];
const LISTS = new Map<string, (member: never) => string>([
  ['tags', nameKey],
  ['folders', String],
  ['settings/files', ({ path }: KeptFile) => path],
]);

export const timeOf = (text: unknown): number => Date.parse(String(text)) || 0;

/** `now`, or just after the others if this computer's clock is behind the one that wrote them. */
export function timeAfter(now: string, others: unknown[]): string {
  return new Date(
    others.reduce<number>((time, other) => Math.max(time, timeOf(other) + 1), timeOf(now)),
  ).toISOString();
}

/** Makes some choices, each timed so that it wins over the one that it replaces. */
export function choose<Item extends Chosen>(
  kind: Choices<Item>,
  item: Item,
  values: Partial<Item>,
  now: string,
): Item {
  let chosen = item;
  for (const field of kind.fields.filter((each) => each in values)) {
    // Choosing a title that a source gave makes it the user's, but repeating a chat's settings chooses nothing.
    const keys = hasMembers(field) ? keysThatDiffer(field, item[field], values[field]) : [field];
    if (keys.length === 0) continue;
    const time = timeAfter(now, [latestOf(kind, item, field), ...keys.map((key) => item.set_at?.[key])]);
    const times = Object.fromEntries([field, ...keys].map((key) => [key, time]));
    chosen = { ...chosen, [field]: values[field], set_at: { ...chosen.set_at, ...times } };
    if (kind.latest) Object.assign(chosen, { [kind.latest]: time });
  }
  return chosen;
}

/** Whether any choice differs between two versions, be it made in the app or by hand. */
export function choicesDiffer<Item>({ fields }: Choices<Item>, a: Item, b: Item): boolean {
  return fields.some((field) => keysThatDiffer(field, a[field], b[field]).length > 0);
}

export interface Ancestry<Item> {
  /** The version that both came from, where that is known. It shows which side was edited by hand. */
  base?: Item;
  /** Settles a choice that neither side has timed. */
  takesUntimed?: (ours: unknown, theirs: unknown) => boolean;
}

/** `into`, with the later of each choice that `ours` and `theirs` made. */
export function mergeChoices<Item extends Chosen>(
  kind: Choices<Item>,
  into: Item,
  [ours, theirs]: [Item, Item],
  { base, takesUntimed }: Ancestry<Item>,
): Item {
  const merged = { ...into };
  for (const field of kind.fields) {
    const value = blend(field, [ours[field], theirs[field], base?.[field]], (key, [our, their, old]) => {
      const [ourTime, theirTime] = [timeOf(ours.set_at?.[key]), timeOf(theirs.set_at?.[key])];
      if (ourTime !== theirTime) return theirTime > ourTime ? their : our;
      if (base && isEqual(our, old)) return their;
      if (base && isEqual(their, old)) return our;
      if (wasSetWhole(kind, field, theirs, ours)) return their;
      if (ourTime || wasSetWhole(kind, field, ours, theirs)) return our;
      return takesUntimed?.(our, their) ? their : our;
    });
    if (value === undefined) delete merged[field];
    else Object.assign(merged, { [field]: value });
  }
  const isLater = (a: unknown, b: unknown): boolean => timeOf(a) > timeOf(b);
  const later = Object.entries(theirs.set_at ?? {}).filter(([key, time]) =>
    isLater(time, ours.set_at?.[key]),
  );
  if (ours.set_at || later.length > 0) merged.set_at = { ...ours.set_at, ...Object.fromEntries(later) };
  if (kind.latest && (ours[kind.latest] || theirs[kind.latest]))
    merged[kind.latest] = (isLater(theirs[kind.latest], ours[kind.latest]) ? theirs : ours)[kind.latest];
  return merged;
}

function latestOf<Item extends Chosen>({ latest }: Choices<Item>, item: Item, field: string): unknown {
  return latest ? item[latest] : item.set_at?.[field];
}

/** Version 0.1 kept one time for all of a chat's tags, for its settings, and for an exchange's marks. */
function wasSetWhole<Item extends Chosen>(
  kind: Choices<Item>,
  field: string,
  item: Item,
  other: Item,
): boolean {
  const time = timeOf(latestOf(kind, item, field));
  const members = Object.entries(item.set_at ?? {}).filter(
    ([key]) => kind.latest || key.startsWith(`${field}/`),
  );
  return time > timeOf(latestOf(kind, other, field)) && members.every(([, each]) => timeOf(each) < time);
}

const hasMembers = (key: string): boolean => RECORDS.includes(key) || LISTS.has(key);

function keysThatDiffer(field: string, a: unknown, b: unknown): string[] {
  const keys: string[] = [];
  blend(field, [a, b], (key) => keys.push(key));
  return keys;
}

/** Joins the first two versions of a value, asking `pick` about each choice in which they differ. */
function blend(
  key: string,
  versions: unknown[],
  pick: (key: string, versions: unknown[]) => unknown,
): unknown {
  if (isEqual(versions[0], versions[1])) return versions[0];
  if (!hasMembers(key)) return pick(key, versions);
  const nameOf = LISTS.get(key);
  const members = versions.map((value) => {
    if (Array.isArray(value) && nameOf)
      return new Map(value.map((member) => [nameOf(member as never), member]));
    return new Map(isRecord(value) ? Object.entries(value) : []);
  });
  const [ours = [], theirs = []] = members.map((each) => [...each.keys()]);
  const kept = union(ours, theirs)
    .map(
      (name) =>
        [
          name,
          blend(
            `${key}/${name}`,
            members.map((each) => each.get(name)),
            pick,
          ),
        ] as const,
    )
    .filter(([, value]) => value !== undefined);
  if (kept.length === 0 && versions[0] === undefined) return undefined;
  return nameOf ? kept.map(([, value]) => value) : Object.fromEntries(kept);
}
