// The first stage: every chat that matches, roughly scored from the index alone.
import { type Holders, holdersOf, holdingPhrase, titled } from './lookup';
import { nearness } from './periods';
import type { Query, Term } from './query';
import type { Scope } from './scope';
import { rarity, saturation, WEIGHTS } from './scoring';

export interface WeighedTerm {
  term: Term;
  /** Higher for a rarer one. */
  weight: number;
  /** Of a word that only begins with it, or is related to it. */
  nearWeight: number;
  /** Whether anything in scope holds it. */
  isFound: boolean;
}

export interface Candidates {
  terms: WeighedTerm[];
  /** The slots that match. */
  slots: number[];
  /** By slot. */
  score: Float32Array;
  /** By slot: the passage that scored best. Zero for a chat that matched by its date or filters alone. */
  bestPassage: Int32Array;
  /** By slot: what the terms held only in its other passages, and its date, add. */
  extra: Float32Array;
}

/** One term's score in each passage. */
function scoresOf(
  scope: Scope,
  term: Term,
  { whole, begun, frequencies }: Holders,
  weighed: WeighedTerm,
): Float32Array {
  const { relativeLength } = scope.catalogue;
  const scores = new Float32Array(relativeLength.length);
  if (whole.length + begun.length === 0) return scores;
  const counts = new Uint8Array(scores.length).fill(1);
  const inTitle = new Uint8Array(scores.length);
  for (const { atLeast, passages } of frequencies) for (const key of passages) counts[key] = atLeast;
  for (const key of titled(scope, term)) inTitle[key] = 1;
  const give = (passages: number[], weight: number): void => {
    for (const key of passages)
      scores[key] =
        weight *
        (saturation(counts[key] ?? 1, relativeLength[key] ?? 1) + WEIGHTS.title * (inTitle[key] ?? 0));
  };
  give(begun, weighed.nearWeight);
  give(whole, weighed.weight);
  return scores;
}

export function candidatesFor(scope: Scope, query: Query): Candidates {
  const { slotOf, passageCount, started, updated } = scope.catalogue;
  const allowed = scope.allowed.slice();
  for (const term of query.excluded)
    for (const key of holdersOf(scope, term).whole) allowed[slotOf[key] ?? 0] = 0;

  const inPassage = new Float32Array(slotOf.length);
  const inChat = new Float32Array(allowed.length);
  const terms = query.terms.map((term): WeighedTerm => {
    const holders = holdersOf(scope, term);
    const nearWeight =
      WEIGHTS.near * rarity(Math.max(holders.begun.length, holders.whole.length), passageCount);
    const weight = holders.whole.length > 0 ? rarity(holders.whole.length, passageCount) : nearWeight;
    const weighed = { term, weight, nearWeight, isFound: false };
    const scores = scoresOf(scope, term, holders, weighed);
    const best = new Float32Array(allowed.length);
    for (let key = 0; key < scores.length; key++) {
      const score = scores[key] ?? 0;
      if (score === 0) continue;
      const slot = slotOf[key] ?? 0;
      inPassage[key] = (inPassage[key] ?? 0) + score;
      if (score > (best[slot] ?? 0)) best[slot] = score;
      if (scope.allowed[slot]) weighed.isFound = true;
    }
    const isRequired = !query.isLoose || term.isQuoted;
    for (let slot = 0; slot < best.length; slot++) {
      inChat[slot] = (inChat[slot] ?? 0) + (best[slot] ?? 0);
      if (isRequired && best[slot] === 0) allowed[slot] = 0;
    }
    return weighed;
  });

  const fullWeight = terms.reduce((sum, { weight }) => sum + weight, 0) || 1;
  const phraseBonus = new Float32Array(slotOf.length);
  if (query.phrase && terms.every(({ isFound }) => isFound)) {
    const rarestFirst = terms.toSorted((a, b) => b.weight - a.weight).map(({ term }) => term);
    for (const key of holdingPhrase(scope, query.phrase, rarestFirst))
      phraseBonus[key] = WEIGHTS.phrase * fullWeight;
  }

  const score = new Float32Array(allowed.length);
  const bestPassage = new Int32Array(allowed.length);
  for (let key = 0; key < slotOf.length; key++) {
    const slot = slotOf[key] ?? 0;
    const own = (inPassage[key] ?? 0) + (phraseBonus[key] ?? 0);
    if (own <= (score[slot] ?? 0)) continue;
    score[slot] = own;
    bestPassage[slot] = key;
  }

  const slots: number[] = [];
  const extra = new Float32Array(allowed.length);
  const { periods } = query;
  const isWordless = query.terms.every(({ isDate }) => isDate);
  for (let slot = 0; slot < allowed.length; slot++) {
    if (!allowed[slot]) continue;
    const near = periods.length > 0 ? nearness(periods, started[slot] ?? 0, updated[slot] ?? 0) : 0;
    const isListed = isWordless && (periods.length === 0 || near === 1);
    if (!score[slot] && !isListed) continue;
    const elsewhere = (inChat[slot] ?? 0) - (inPassage[bestPassage[slot] ?? 0] ?? 0);
    extra[slot] = WEIGHTS.elsewhere * elsewhere + WEIGHTS.date * near;
    score[slot] = (score[slot] ?? 0) + (extra[slot] ?? 0);
    slots.push(slot);
  }
  return { terms, slots, score, bestPassage, extra };
}

/** The first few in an order, without sorting the rest. */
export function firstOf(slots: number[], count: number, compare: (a: number, b: number) => number): number[] {
  let kept: number[] = [];
  let floor: number | undefined;
  // From the end, where the newest are, so that the floor rises early.
  for (let at = slots.length - 1; at >= 0; at--) {
    const slot = slots[at] ?? 0;
    if (floor !== undefined && compare(slot, floor) >= 0) continue;
    if (kept.push(slot) < count * 2) continue;
    kept = kept.sort(compare).slice(0, count);
    floor = kept.at(-1);
  }
  return kept.sort(compare).slice(0, count);
}
