// The first stage: every chat that matches, roughly scored from the index alone.
import { sumBy } from 'es-toolkit';
import type { Scope } from '../store/index/scope';
import { holdersOf, holdingPhrase } from './lookup';
import { nearness } from './periods';
import type { Query, Term } from './query';
import { WEIGHTS } from './scoring';
import { scoresOf, type TermScores } from './term-scores';

export interface WeighedTerm extends Pick<TermScores, 'weight' | 'nearWeight'> {
  term: Term;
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
  /** By slot: what the terms held only in its other passages, its flags and its date add. */
  extra: Float32Array;
  /** Whether any chat that matches holds one of the query's flags. */
  holdsFlag: boolean;
  /** By slot: in scope, and not excluded by a word. */
  allowed: Uint8Array;
  /** By passage key. */
  inPassage: Float32Array;
}

/** The terms' scores, added up. */
interface Sums {
  inPassage: Float32Array;
  /** By slot: each term's score in the passage where it is highest. */
  inChat: Float32Array;
  /** By slot: how many of the required terms it holds. */
  required: Uint8Array;
}

export function candidatesFor(scope: Scope, query: Query): Candidates {
  const { slotOf } = scope.catalogue;
  const allowed = scope.allowed.slice();
  const slotsWith = (term?: Term): Set<number> =>
    new Set(term && holdersOf(scope, term).whole.map((key) => slotOf[key] ?? 0));
  for (const { term, flag } of query.excluded) {
    const spared = slotsWith(flag);
    for (const slot of slotsWith(term)) if (!spared.has(slot)) allowed[slot] = 0;
  }

  const sums = {
    inPassage: new Float32Array(slotOf.length),
    inChat: new Float32Array(allowed.length),
    required: new Uint8Array(allowed.length),
  };
  const terms = query.terms.map((term): WeighedTerm => {
    const scores = scoresOf(scope, term);
    addTerm(sums, slotOf, scores, isRequired(query, term) ? 1 : 0);
    const isFound = scores.passages.some((key) => scope.allowed[slotOf[key] ?? 0]);
    return { term, weight: scores.weight, nearWeight: scores.nearWeight, isFound };
  });

  const bonus = WEIGHTS.phrase * (sumBy(terms, ({ weight }) => weight) || 1);
  const withPhrase = sums.inPassage.slice();
  if (query.phrase && terms.every(({ isFound }) => isFound)) {
    const rarestFirst = terms.toSorted((a, b) => b.weight - a.weight).map(({ term }) => term);
    for (const key of holdingPhrase(scope, query.phrase, rarestFirst)) (withPhrase[key] as number) += bonus;
  }

  const extra = new Float32Array(allowed.length);
  const flagged = query.terms.filter(({ isFlag }) => isFlag).flatMap((flag) => [...slotsWith(flag)]);
  for (const slot of flagged) (extra[slot] as number) += bonus;
  const found = {
    terms,
    slots: [],
    extra,
    holdsFlag: false,
    allowed,
    inPassage: withPhrase,
    ...bestOf(scope, withPhrase),
  };
  choose(found, scope, query, sums);
  const chosen = new Set<number>(flagged.length > 0 ? found.slots : []);
  return { ...found, holdsFlag: flagged.some((slot) => chosen.has(slot)) };
}

const isRequired = ({ isLoose }: Query, { isQuoted, isOptional }: Term): boolean =>
  isQuoted || !(isLoose || isOptional);

// The loops over whole libraries are small functions of their own, which are optimised after a few calls.

function addTerm(sums: Sums, slotOf: Int32Array, { passages, scores }: TermScores, needed: number): void {
  const { inPassage, inChat, required } = sums;
  const best = new Float32Array(inChat.length);
  for (let at = 0; at < passages.length; at++) {
    const key = passages[at] as number;
    const score = scores[at] as number;
    const slot = slotOf[key] as number;
    const before = best[slot] as number;
    (inPassage[key] as number) += score;
    if (score <= before) continue;
    if (before === 0) (required[slot] as number) += needed;
    (inChat[slot] as number) += score - before;
    best[slot] = score;
  }
}

function bestOf(
  { catalogue, allowed }: Scope,
  scores: Float32Array,
): Pick<Candidates, 'score' | 'bestPassage'> {
  const { slotOf } = catalogue;
  const score = new Float32Array(allowed.length);
  const bestPassage = new Int32Array(allowed.length);
  for (let key = 0; key < slotOf.length; key++) {
    const slot = slotOf[key] as number;
    if ((scores[key] as number) <= (score[slot] as number)) continue;
    score[slot] = scores[key] as number;
    bestPassage[slot] = key;
  }
  return { score, bestPassage };
}

/** Lists the slots that match, and adds to their scores what lies outside their best passages. */
function choose(found: Candidates, { catalogue }: Scope, query: Query, sums: Sums): void {
  const { slots, score, bestPassage, extra, allowed } = found;
  const { inPassage, inChat, required } = sums;
  const { periods, terms } = query;
  const times = periods.length > 0 && catalogue.times();
  const needed = terms.filter((term) => isRequired(query, term)).length;
  const isWordless = terms.every(({ isOptional }) => isOptional);
  const byDateAlone: number[] = [];
  for (let slot = 0; slot < allowed.length; slot++) {
    if (required[slot] !== needed || allowed[slot] === 0) continue;
    const near = times ? nearness(periods, times.started[slot] ?? 0, times.updated[slot] ?? 0) : 0;
    if (score[slot] === 0) {
      if (near === 1) byDateAlone.push(slot);
      if (near === 1 || (isWordless && !times)) slots.push(slot);
      continue;
    }
    const elsewhere = (inChat[slot] as number) - (inPassage[bestPassage[slot] as number] as number);
    (extra[slot] as number) += WEIGHTS.elsewhere * elsewhere + WEIGHTS.date * near;
    (score[slot] as number) += extra[slot] as number;
    slots.push(slot);
  }
  // A query that is only a date puts the chats that hold its words first.
  if (isWordless) return;
  // Otherwise the date says the more, the fewer chats it covers.
  const worth = WEIGHTS.date * (1 - byDateAlone.length / allowed.length);
  for (const slot of byDateAlone) [score[slot], extra[slot]] = [worth, worth];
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

/** A query as it was read in the end, and what its words found. */
export interface Matched {
  scope: Scope;
  query: Query;
  found: Candidates;
  text: string;
  correction?: string;
  isPartial: boolean;
}
