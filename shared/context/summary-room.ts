import { clamp } from 'es-toolkit';
import { costOf, type ModelInfo } from '../models/model';

const ASSUMED_WINDOW = 32_000;
const LONGEST_ANSWER = 4000;
/** Models recall the middle of anything longer poorly. */
const LONGEST_PIECE = 160_000;
const INSTRUCTION = 200;

/** How a model's window is shared in a request for a summary, in tokens. `words` is the length to ask for. */
export function summaryRoom({ contextWindow = ASSUMED_WINDOW }: Pick<ModelInfo, 'contextWindow'>): {
  piece: number;
  answer: number;
  words: number;
} {
  const answer = Math.min(LONGEST_ANSWER, Math.floor(contextWindow / 5));
  // The answer counts twice, as the last one is sent with the next piece. A tenth is left for wrong estimates.
  const piece = clamp(Math.floor((contextWindow - 2 * answer - INSTRUCTION) * 0.9), 64, LONGEST_PIECE);
  // Well short of the limit, which reasoning counts towards.
  return { piece, answer, words: Math.ceil(answer / 40) * 10 };
}

/** What summarising so many tokens takes, if every answer is as long as it may be. */
export function quoteSummary(model: ModelInfo, tokens: number): { pieces: number; cost?: number } {
  const { piece, answer: longest } = summaryRoom(model);
  const answer = Math.min(longest, tokens + INSTRUCTION);
  const pieces = Math.max(1, Math.ceil(tokens / piece));
  const each = costOf(model, {
    input: tokens / pieces + INSTRUCTION + (pieces > 1 ? answer : 0),
    output: answer,
  });
  return { pieces, cost: each && each * pieces };
}
