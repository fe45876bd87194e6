// The one merge, behind importing again, capture, restoring, sync and duplicate files.
import { isDeepStrictEqual } from 'node:util';
import { union } from 'es-toolkit';
import { withinLevel } from '#shared/chat/actions';
import { CHAT_CHOICES, choose, mergeChoices, timeAfter, timeOf } from '#shared/chat/choices';
import type { Chat } from '#shared/chat/schema';
import { pathTo } from '#shared/chat/tree';
import { mergeSummaries } from '#shared/context/summaries';
import { chatFileText } from './codec';
import { uniteMessages } from './merge-messages';
import { withAllWork } from './merge-work';
import { removeMessages, sparingRewordings, withHandEdits } from './revise';

/** A stored chat, with all that another reading of it adds. Returns `stored` itself when there is nothing new. */
export function mergeChat(stored: Chat, incoming: Chat): Chat {
  const merged = withinLevel(unite(stored, incoming, { areEquals: false }));
  return isDeepStrictEqual(merged, stored) ? stored : merged;
}

/** Merges two copies of equal standing, with the same result whichever computer does it. */
export const mergeCopies = (a: Chat, b: Chat): Chat => mergeSince(undefined, a, b);

/** With the `base` that both copies came from, a change made by hand counts as much as one made in the app. */
export function mergeSince(base: Chat | undefined, one: Chat, other: Chat): Chat {
  let [a, b] = [one, other];
  if (base) {
    [a, b] = [withHandEdits(base, a), withHandEdits(base, b)];
    [a, b] = [sparingRewordings(base, a, b), sparingRewordings(base, b, a)];
  }
  const order = a.messages.length - b.messages.length || (chatFileText(a) < chatFileText(b) ? -1 : 1);
  const [first, second] = order > 0 ? [a, b] : [b, a];
  const merged = withinLevel(unite(first, second, { areEquals: true, base }));
  // A copy that lacks some of these messages has to look older, or they would seem to have been removed from it.
  const isPartial = ({ updated, messages }: Chat): boolean =>
    updated === merged.updated && messages.length < merged.messages.length;
  return [a, b].some(isPartial)
    ? { ...merged, updated: timeAfter(merged.updated, [merged.updated]) }
    : merged;
}

function unite(one: Chat, other: Chat, { areEquals, base }: { areEquals: boolean; base?: Chat }): Chat {
  const removed = union(one.removed ?? [], other.removed ?? []);
  const [stored, incoming] = [removeMessages(one, removed), removeMessages(other, removed)];
  const age = timeOf(incoming.updated) - timeOf(stored.updated);
  // Between two values that no user has set, one from a more recent reading wins, and any wins over none.
  const ifFresher = (isFresher: boolean) => (ours: unknown, theirs: unknown) =>
    theirs !== undefined && (isFresher || (areEquals && ours === undefined));
  const { messages, placeOf, grew } = uniteMessages(stored.messages, incoming.messages, {
    base: base?.messages,
    takesUntimed: ifFresher(age > 0),
  });
  const isFresher = age > 0 || (age === 0 && grew);

  const offered: Chat = { ...incoming, leaf: incoming.leaf && placeOf(incoming.leaf) };
  if (incoming.focus) offered.focus = { ...incoming.focus, after: placeOf(incoming.focus.after) };
  const united = { ...incoming, ...stored, messages, updated: age > 0 ? incoming.updated : stored.updated };
  const merged = mergeChoices(CHAT_CHOICES, united, [stored, offered], {
    base,
    takesUntimed: ifFresher(isFresher),
  });

  merged.messages = withAllWork(messages, [stored.messages, incoming.messages], placeOf);

  // A message that was added by hand has no time of choice, and is the user's continuation all the same.
  const isImported = (id: string | null): boolean =>
    messages.some((each) => each.id === id && each.source_hash);
  if (stored.leaf && !merged.set_at?.leaf && !isImported(stored.leaf) && isImported(merged.leaf))
    merged.leaf = stored.leaf;

  // A copy that stops short must not hide what followed.
  const leaves = age > 0 || areEquals || !stored.leaf ? [stored.leaf, offered.leaf] : [stored.leaf];
  for (const leaf of leaves)
    if (merged.leaf === null || pathTo(messages, leaf).some(({ id }) => id === merged.leaf))
      merged.leaf = leaf;

  if (incoming.summaries) {
    const placed = incoming.summaries.map((summary) => ({
      ...summary,
      covers: summary.covers.map(({ from, to }) => ({ from: placeOf(from), to: placeOf(to) })),
    }));
    merged.summaries = mergeSummaries(stored.summaries ?? [], placed, base?.summaries);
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
  if (base) takeLoneChanges(merged, [one, other], base);
  const isMarked = (copy: Chat): boolean => hasUnliftedMark(copy, merged, base);
  if (merged.private || ![one, other].some(isMarked)) return merged;
  return choose(CHAT_CHOICES, merged, { private: true }, merged.date);
}

/** The fields that have no time of choice, and change only by hand or in another version of Backscroll. */
function takeLoneChanges(merged: Chat, copies: Chat[], base: Chat): void {
  for (const field of ['date', 'agent', 'cwd', 'extra', 'damaged'] as const) {
    const [changed, alsoChanged] = copies.filter((copy) => !isDeepStrictEqual(copy[field], base[field]));
    if (!changed || alsoChanged) continue;
    if (changed[field] === undefined) delete merged[field];
    else Object.assign(merged, { [field]: changed[field] });
  }
}

/** Only someone who has seen a private mark can lift it. Where that cannot be told, it stands. */
function hasUnliftedMark(copy: Chat, merged: Chat, base?: Chat): boolean {
  if (!copy.private) return false;
  const time = timeOf(copy.set_at?.private);
  if (!base) return time === timeOf(merged.set_at?.private);
  const baseTime = timeOf(base.set_at?.private);
  return time > baseTime || (time === baseTime && !base.private);
}
