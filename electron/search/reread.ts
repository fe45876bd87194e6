// The second stage: reads a candidate's best passage, to score it exactly and find the message to show.

import { sum } from 'es-toolkit';
import type { ShownMessage } from '#shared/chat-view';
import { messagesAt } from '../store/index/catalogue';
import { searchableText } from '../store/index/passages';
import type { Scope } from '../store/index/scope';
import { placeOfTouch } from '../store/index/turns';
import type { WeighedTerm } from './candidates';
import { type Match, type Matcher, matcherFor } from './matches';
import type { Query } from './query';
import { saturation, WEIGHTS } from './scoring';

/** Characters between two terms that still count as together. */
const CLOSE = 30;
/** More matches of one term in a message change neither its score nor its snippet. */
const ENOUGH = 12;

export interface ReadMessage {
  message?: ShownMessage;
  text: string;
  matches: Match[];
  score: number;
}

/** With its best message. */
export interface Reread extends ReadMessage {
  titleMatches: Match[];
  holdsPhrase: boolean;
  all(): ReadMessage[];
}

export const fullWeightOf = (terms: WeighedTerm[]): number => sum(terms.map(({ weight }) => weight)) || 1;

/** What a text holds: each term's matches and weight, and the phrase's matches. */
interface TermHit {
  byTerm: Match[][];
  weights: number[];
  phrase: Match[];
}

/** The weight of the pairs of successive terms that are close together. */
function closeness({ byTerm, weights }: TermHit): number {
  let total = 0;
  for (let at = 1; at < byTerm.length; at++) {
    const isClose = byTerm[at - 1]?.some((a) =>
      byTerm[at]?.some((b) => a.start < b.end + CLOSE && b.start < a.end + CLOSE),
    );
    if (isClose) total += Math.min(weights[at - 1] ?? 0, weights[at] ?? 0);
  }
  return total;
}

export function readerFor(
  { index, catalogue, role, touched }: Scope,
  { phrase }: Query,
  terms: WeighedTerm[],
): (passage: number, title: string) => Reread {
  const matchers = terms.map(({ term, isFound }): Matcher => (isFound ? matcherFor(term) : () => []));
  const asTyped = phrase && matcherFor({ ...phrase, isQuoted: true });
  const inAnyForm = phrase && matcherFor(phrase);
  const fullWeight = fullWeightOf(terms);

  function look(text: string): TermHit {
    const byTerm = matchers.map((find) => find(text, ENOUGH));
    const weights = terms.map(({ weight, nearWeight }, at) => {
      const matches = byTerm[at] ?? [];
      return matches.some(({ isWhole }) => isWhole) ? weight : matches.length > 0 ? nearWeight : 0;
    });
    return { byTerm, weights, phrase: (weights.every(Boolean) && inAnyForm?.(text, ENOUGH)) || [] };
  }
  const phraseScore = (found: TermHit, text: string): number =>
    found.phrase.length === 0 ? 0 : WEIGHTS.phrase * fullWeight * (asTyped?.(text, 1).length ? 1 : 0.5);
  const matchesOf = (found?: TermHit): Match[] => (found ? [...found.byTerm.flat(), ...found.phrase] : []);

  return (passage, title) => {
    const all = messagesAt(index, passage, catalogue);
    const messages = all.filter((each) => (role ?? each.role) === each.role);
    const texts = messages.map(searchableText);
    const found = texts.map(look);
    const inTitle = look(role ? '' : title);

    let best = { at: 0, score: 0, choice: 0, phrase: 0 };
    const scores = found.map((here, at) => {
      const own = sum(here.weights) + WEIGHTS.closeness * closeness(here);
      const beside = (other?: TermHit): number =>
        other ? sum(other.weights.filter((_, term) => !here.weights[term])) : 0;
      const score = own + WEIGHTS.neighbour * Math.max(beside(found[at - 1]), beside(found[at + 1]));
      const phrase = phraseScore(here, texts[at] ?? '');
      if (score + phrase > best.choice) best = { at, score, choice: score + phrase, phrase };
      return score + phrase;
    });

    const length = catalogue.relativeLength[passage] ?? 1;
    const overall = terms.map(({ weight, nearWeight }, term) => {
      const matches = found.flatMap(({ byTerm }) => byTerm[term] ?? []);
      const whole = matches.filter(({ isWhole }) => isWhole).length;
      return Math.max(weight * saturation(whole, length), nearWeight * saturation(matches.length, length));
    });
    return {
      score:
        sum(overall) +
        WEIGHTS.title * sum(inTitle.weights) +
        WEIGHTS.message * best.score +
        Math.max(best.phrase, phraseScore(inTitle, title)),
      message: messages[best.at],
      text: texts[best.at] ?? '',
      matches: matchesOf(found[best.at]),
      ...(touched && terms.length === 0 && placeOfTouch(index, passage, touched)),
      titleMatches: matchesOf(inTitle),
      holdsPhrase: best.phrase > 0 || inTitle.phrase.length > 0,
      all: () =>
        messages.map((message, at) => ({
          message,
          text: texts[at] ?? '',
          matches: matchesOf(found[at]),
          score: scores[at] ?? 0,
        })),
    };
  };
}
