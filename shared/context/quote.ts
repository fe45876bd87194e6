import { compactNumber, dollars } from '../base/text';
import { costOf, type ModelInfo } from '../models/model';
import type { Budget } from './build-context';
import { type Section, tokensIn } from './sections';

export const DEAR_DOLLARS = 0.5;
const DEAR_TOKENS = 100_000;

/** The room that a chat's history has in a request to a model. `more` counts the tokens of the prompt. */
export function budgetFor(
  sections: Pick<Section, 'tokens'>[],
  model: ModelInfo | undefined,
  more = 0,
): Budget {
  return { limit: model?.contextWindow, fixed: tokensIn(sections) + more };
}

/** What it costs to send so many tokens, if none of them is in the provider's cache yet. */
export function priceOfSending(model: ModelInfo, tokens: number): number | undefined {
  return costOf(model, { input: tokens, written: tokens });
}

/** In tokens, for pricing a reply that has not been written. */
export const ASSUMED_REPLY = 500;

export function priceOfAnswer(model: ModelInfo, tokens: number): number | undefined {
  return costOf(model, { input: tokens, written: tokens, output: ASSUMED_REPLY });
}

export function describeCost(cost: number, isEstimated?: boolean): string {
  return `${dollars(cost)}${isEstimated ? ' (estimated)' : ''}`;
}

/** For a sentence, in which "about" and "less than" cannot both stand. */
export function aboutCost(cost: number, isEstimated?: boolean): string {
  return `about ${describeCost(cost, isEstimated)}`.replace('about <', 'less than ');
}

/** Dear, and unlike the chat's last request to this model, so that a long chat asks once and not every time. */
export function costsMoreThanUsual(model: ModelInfo, tokens: number, lastTokens = 0): boolean {
  const price = priceOfSending(model, tokens);
  return (price === undefined ? tokens >= DEAR_TOKENS : price >= DEAR_DOLLARS) && tokens > 2 * lastTokens;
}

export const MAKE_ROOM =
  'Drag the history slider to the right, type /compact, shorten the prompt, or choose a model with more room.';

export function describeOverflow(
  { id, contextWindow = 0, isSizeEstimated }: ModelInfo,
  tokens: number,
): string {
  return `This is about ${compactNumber(tokens)} tokens, and ${id} has room for ${isSizeEstimated ? 'an estimated ' : ''}${compactNumber(contextWindow)}. ${MAKE_ROOM} If that size is wrong, change it in Chat settings.`;
}

export function describePrice(cost: number | undefined): string {
  if (cost === undefined) return 'Its price is not known.';
  return cost ? `That costs ${aboutCost(cost).replace(/^about/, 'up to about')}.` : 'That is free.';
}
