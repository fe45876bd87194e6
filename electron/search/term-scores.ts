// What one term is worth in each passage that holds it, from the index alone.
import { memoize } from 'es-toolkit';
import type { Catalogue } from '../store/index/catalogue';
import { recalled } from '../store/index/catalogue';
import type { Scope } from '../store/index/scope';
import { holdersOf, titled } from './lookup';
import type { Term } from './query';
import { rarity, saturation, WEIGHTS } from './scoring';

const recentTerms = memoize((_: Catalogue) => new Map<string, TermScores>(), {
  cache: new WeakMap() as never,
});

export interface TermScores {
  /** Higher for a rarer term. */
  weight: number;
  /** Of a word that only begins with it, or is a form of it in another language. */
  nearWeight: number;
  /** Each once. */
  passages: Int32Array;
  /** In the same order. */
  scores: Float32Array;
}

/** A passage's marks are one byte: these, and below them how often the term occurs at least. */
const IN_TITLE = 64;
const SCORED = 128;

export function scoresOf(scope: Scope, term: Term): TermScores {
  const name = JSON.stringify([term, scope.role]);
  return recalled(recentTerms(scope.catalogue), name, () => score(scope, term));
}

function score(scope: Scope, term: Term): TermScores {
  const { relativeLength, passageCount } = scope.catalogue;
  const { whole, begun, frequencies } = holdersOf(scope, term);
  const nearWeight = WEIGHTS.near * rarity(Math.max(begun.length, whole.length), passageCount);
  const weight = whole.length > 0 ? rarity(whole.length, passageCount) : nearWeight;
  const most = Math.min(whole.length + begun.length, relativeLength.length);
  const found = { passages: new Int32Array(most), scores: new Float32Array(most), count: 0 };
  if (most > 0) {
    const marks = new Uint8Array(relativeLength.length).fill(1);
    for (const { atLeast, passages } of frequencies) mark(marks, passages, 0, atLeast);
    mark(marks, titled(scope, term), IN_TITLE - 1, IN_TITLE);
    add(found, whole, weight, marks, relativeLength);
    add(found, begun, nearWeight, marks, relativeLength);
  }
  return { weight, nearWeight, passages: found.passages.subarray(0, found.count), scores: found.scores };
}

function mark(marks: Uint8Array, passages: number[], kept: number, added: number): void {
  for (let at = 0; at < passages.length; at++) {
    const key = passages[at] as number;
    marks[key] = ((marks[key] as number) & kept) | added;
  }
}

function add(
  found: Pick<TermScores, 'passages' | 'scores'> & { count: number },
  passages: number[],
  weight: number,
  marks: Uint8Array,
  relativeLength: Float32Array,
): void {
  for (let at = 0; at < passages.length; at++) {
    const key = passages[at] as number;
    const own = marks[key] as number;
    if (own === SCORED) continue;
    marks[key] = SCORED;
    const inText = saturation(own % IN_TITLE, relativeLength[key] as number);
    found.passages[found.count] = key;
    found.scores[found.count++] = weight * (inText + (own >= IN_TITLE ? WEIGHTS.title : 0));
  }
}
