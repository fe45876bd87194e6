// What meaning adds to a search: the passages to look at, and what each of their messages is worth.

import { clamp, union } from 'es-toolkit';
import { readPassage } from '../store/index/passages';
import type { Scope } from '../store/index/scope';
import type { Likeness } from '../store/meaning/likeness';
import type { Matched } from './candidates';
import { candidatesFor } from './candidates';
import { nearness } from './periods';
import type { ReadMessage, Reread } from './reread';
import { WEIGHTS } from './scoring';

/** How many passages are read whole, after the scan of their signs. */
const CLOSEST = 48;
/** The widest gap between a passage's best two cosines that counts against it. */
const LONELY = 0.2;

/** By slot: 1 for a chat of the time that the query names, and less further from it. */
export function dateNearness({ scope, query: { periods } }: Matched): (slot: number) => number {
  const times = periods.length > 0 && scope.catalogue.times();
  return (slot) => (times ? nearness(periods, times.started[slot] ?? 0, times.updated[slot] ?? 0) : 0);
}

/** Filters, excluded words and quotations hold for these as they do for matches by words. */
export function closestPassages(matched: Matched, likeness: Likeness): number[] {
  const { scope, query, found } = matched;
  const { slotOf } = scope.catalogue;
  let { allowed } = found;
  const terms = query.terms.filter(({ isQuoted }) => isQuoted);
  if (terms.length > 0) {
    allowed = new Uint8Array(allowed.length);
    for (const slot of candidatesFor(scope, { ...query, terms, phrase: undefined }).slots) allowed[slot] = 1;
  }
  const isAllowed = (passage: number): boolean => allowed[slotOf[passage] ?? 0] === 1;
  const near = dateNearness(matched);
  const ofTheTime =
    query.periods.length > 0
      ? likeness.closest(CLOSEST / 2, (passage) => isAllowed(passage) && near(slotOf[passage] ?? 0) > 0.5)
      : [];
  return union(likeness.closest(CLOSEST, isAllowed), ofTheTime);
}

/** By message id. A message that shares a gist shares its cosine. */
function cosinesByMessage({ index, role }: Scope, likeness: Likeness, passage: number): Map<string, number> {
  const cosines = likeness.cosines(passage);
  const byMessage = new Map<string, number>();
  if (cosines.length === 0) return byMessage;
  const read = readPassage(index, passage);
  for (const [at, { first, count }] of likeness.gistsIn(read).entries()) {
    for (const message of read.messages.slice(first, first + count))
      if (message.role === (role ?? message.role) && message.role !== 'tool')
        byMessage.set(message.id, Math.max(byMessage.get(message.id) ?? -1, cosines[at] ?? -1));
  }
  return byMessage;
}

/** Minus one for a passage that has not been embedded. */
export function bestCosine(scope: Scope, likeness: Likeness, passage: number): number {
  return Math.max(
    -1,
    ...(scope.role ? cosinesByMessage(scope, likeness, passage).values() : likeness.cosines(passage)),
  );
}

/** The best cosine, less if nothing else in the passage bears it out: a chat about a thing beats one that mentions it. */
export function supportedCosine(scope: Scope, likeness: Likeness, passage: number): number {
  const best = bestCosine(scope, likeness, passage);
  const second = likeness.cosines(passage).toSorted((a, b) => b - a)[1] ?? best - LONELY / 2;
  return best - WEIGHTS.support * clamp(best - second, 0, LONELY);
}

/** A passage's messages, scored by their words and their meaning together. */
export function scoredMessages(
  scope: Scope,
  likeness: Likeness | undefined,
  passage: number,
  reading: Reread,
  fullWeight: number,
): ReadMessage[] {
  const cosines = likeness && cosinesByMessage(scope, likeness, passage);
  return reading.all().map((each) => {
    const cosine = cosines?.get(each.message?.id ?? '') ?? 0;
    // A message that shares no word with the query counts only if it is related to it.
    const isRelated = each.score > 0 || cosine >= (likeness?.unrelated ?? 1);
    return {
      ...each,
      score: isRelated
        ? each.score / fullWeight + WEIGHTS.messageMeaning * Math.max(cosine, (likeness?.unrelated ?? 0) / 2)
        : 0,
    };
  });
}
