import { isDeepStrictEqual } from 'node:util';
import { type Chat, type Message, userFields } from '#shared/chat/schema';
import { pathTo } from '#shared/chat/tree';
import { mergeSummaries } from '#shared/context/summaries';
import { hashOf } from '../system/hash';
import { chatFileText } from './codec';
import { afterErasure } from './erasure';

const SETTABLE = [...Object.keys(userFields), 'leaf'] as (keyof typeof userFields | 'leaf')[];

/**
 * The union of a stored chat and another reading of it. Nothing is removed, and where the two disagree
 * on a message both versions are kept. Returns `stored` itself when there is nothing new.
 */
export function mergeChat(stored: Chat, incoming: Chat): Chat {
  const age = Date.parse(incoming.updated) - Date.parse(stored.updated);
  const { messages, placeOf, grew } = uniteMessages(stored.messages, incoming.messages, age > 0);
  // Between two values that no user has set, the one from the more recent reading wins.
  const isFresher = age > 0 || (age === 0 && grew);

  const offered: Chat = { ...incoming, leaf: incoming.leaf && placeOf(incoming.leaf) };
  if (incoming.focus) offered.focus = { ...incoming.focus, after: placeOf(incoming.focus.after) };
  const merged: Chat = {
    ...incoming,
    ...stored,
    messages,
    updated: age > 0 ? incoming.updated : stored.updated,
  };

  for (const field of SETTABLE) {
    const theirTime = incoming.set_at?.[field];
    const theirsWins = isLater(theirTime, stored.set_at?.[field], isFresher && offered[field] !== undefined);
    const value = theirsWins ? offered[field] : stored[field];
    if (value === undefined) delete merged[field];
    else Object.assign(merged, { [field]: value });
    if (theirsWins && theirTime) merged.set_at = { ...merged.set_at, [field]: theirTime };
  }
  // A source that shrank must not hide what followed.
  if (merged.leaf === null || pathTo(messages, stored.leaf).some(({ id }) => id === merged.leaf)) {
    merged.leaf = stored.leaf ?? offered.leaf;
  }
  if (incoming.summaries) {
    const placed = incoming.summaries.map((summary) => ({
      ...summary,
      covers: summary.covers.map(({ from, to }) => ({ from: placeOf(from), to: placeOf(to) })),
    }));
    merged.summaries = mergeSummaries(stored.summaries ?? [], placed);
  }
  if (incoming.extra)
    merged.extra = isFresher
      ? { ...stored.extra, ...incoming.extra }
      : { ...incoming.extra, ...stored.extra };
  if (incoming.damaged) {
    const unseen = incoming.damaged
      .map(({ after, entry }) => ({ after: after && placeOf(after), entry }))
      .filter((theirs) => !stored.damaged?.some((ours) => isDeepStrictEqual(ours, theirs)));
    merged.damaged = [...(stored.damaged ?? []), ...unseen];
  }
  return isDeepStrictEqual(merged, stored) ? stored : merged;
}

/** Merges two copies of equal standing, with the same result whichever machine does it. */
export function mergeCopies(a: Chat, b: Chat): Chat {
  const order = a.messages.length - b.messages.length || (chatFileText(a) < chatFileText(b) ? -1 : 1);
  return order > 0 ? mergeChat(a, b) : mergeChat(b, a);
}

function isLater(theirs: string | undefined, ours: string | undefined, ifNeitherIsSet: boolean): boolean {
  if (!theirs && !ours) return ifNeitherIsSet;
  return !ours || Date.parse(theirs ?? '') > Date.parse(ours);
}

/** Versions that a merge made of one message share the part of their id before the tilde. */
function lineageOf({ id }: Message): string {
  return id.split('~', 1)[0] ?? id;
}

function uniteMessages(
  stored: Message[],
  incoming: Message[],
  isNewer: boolean,
): { messages: Message[]; placeOf: (id: string) => string; grew: boolean } {
  const united = new Map(stored.map((message) => [message.id, message]));
  const lineages = Map.groupBy(stored, lineageOf);
  const moved = new Map<string, string>();
  const taken = new Set<string>();
  const placeOf = (id: string): string => moved.get(id) ?? id;
  let grew = false;

  for (const message of incoming) {
    const parent = message.parent && placeOf(message.parent);
    const twins = (lineages.get(lineageOf(message)) ?? []).filter(
      (other) =>
        !taken.has(other.id) &&
        // Under an unmoved parent the id alone decides, so that removing an entry by hand does not fork the chat.
        (other.parent === parent || (other.id === message.id && parent === message.parent)),
    );
    const twin =
      twins.find((other) => other.content === message.content) ??
      twins.find((other) => isSame(other, message));

    let placed: Message;
    if (twin) {
      placed = combine(twin, message, isNewer);
    } else {
      placed = { ...message, parent };
      while (united.has(placed.id))
        placed.id = `${lineageOf(message)}~${hashOf(placed.id, parent ?? '', message.content)}`;
    }
    grew ||= placed.content !== twin?.content;
    united.set(placed.id, placed);
    taken.add(placed.id);
    if (placed.id !== message.id) moved.set(message.id, placed.id);
  }
  return { messages: [...united.values()], placeOf, grew };
}

function isAsImported(message: Message): boolean {
  return message.source_hash === hashOf(message.content);
}

function extendsImported(longer: Message, shorter: Message): boolean {
  return longer.content.startsWith(shorter.content) && isAsImported(shorter) && isAsImported(longer);
}

/** Whether two texts are one message: edited or erased on one side only, or read before it was finished. */
function isSame(a: Message, b: Message): boolean {
  if (afterErasure(a, b) || afterErasure(b, a)) return true;
  if (a.source_hash === b.source_hash) return isAsImported(a) || isAsImported(b);
  return extendsImported(a, b) || extendsImported(b, a);
}

function combine(ours: Message, theirs: Message, isNewer: boolean): Message {
  const takeTheirText =
    theirs.content !== ours.content &&
    (ours.source_hash === theirs.source_hash ? isAsImported(ours) : extendsImported(theirs, ours));
  const clean = afterErasure(ours, theirs) ?? afterErasure(theirs, ours);
  const { excluded, pinned, marked_at, ...rest } =
    clean ?? (takeTheirText ? { ...ours, ...theirs } : { ...theirs, ...ours });
  const combined: Message = { ...rest, id: ours.id, parent: ours.parent };
  // A later export may bring the files that an earlier one only named.
  if (!clean && filesIn(theirs) > filesIn(ours)) combined.attachments = theirs.attachments;
  const marks = isLater(theirs.marked_at, ours.marked_at, isNewer) ? theirs : ours;
  for (const key of ['excluded', 'pinned', 'marked_at'] as const) {
    if (marks[key] !== undefined) Object.assign(combined, { [key]: marks[key] });
  }
  return combined;
}

function filesIn(message: Message): number {
  return message.attachments?.filter(({ file }) => file).length ?? 0;
}
