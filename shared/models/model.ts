import type { Message, ModelChoice } from '../chat/schema';

export type Usage = NonNullable<Message['usage']>;

/** US dollars for a million tokens. */
export interface Rates {
  /** These apply to a request with more input tokens than this. */
  above?: number;
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** A fact that is absent is unknown. */
export interface ModelInfo {
  id: string;
  /** In tokens. */
  contextWindow?: number;
  /** For the smallest requests first. */
  prices?: Rates[];
  /** Nobody gave the price, so it is a cautious estimate. */
  isPriceEstimated?: boolean;
  isSizeEstimated?: boolean;
  /** Where the server answers, if not at the provider's address as it was given. */
  baseUrl?: string;
  reasons?: boolean;
  seesImages?: boolean;
  usesTools?: boolean;
}

export const FREE: Rates[] = [{ input: 0, output: 0 }];

/** What the user has said of a model, in place of what its provider does. */
export type ModelOverride = Partial<Record<'contextWindow' | 'input' | 'output', number>>;

export const modelKey = ({ provider, model }: ModelChoice): string => `${provider}/${model}`;

export function overridden(info: ModelInfo, { contextWindow, input, output }: ModelOverride = {}): ModelInfo {
  const listed = info.prices?.[0];
  const rates = { input: input ?? listed?.input ?? 0, output: output ?? listed?.output ?? 0 };
  return {
    ...info,
    ...(contextWindow && { contextWindow, isSizeEstimated: undefined }),
    ...((input ?? output) !== undefined && { prices: [rates] }),
    ...(input !== undefined && output !== undefined && { isPriceEstimated: undefined }),
  };
}

/** In dollars. `cached` and `written` are the parts of `input` that were read from and put in the provider's cache. */
export function costOf(
  { prices }: Pick<ModelInfo, 'prices'>,
  {
    input = 0,
    output = 0,
    cached = 0,
    written = 0,
  }: Partial<Record<'input' | 'output' | 'cached' | 'written', number>>,
): number | undefined {
  const rates = prices?.findLast(({ above = -1 }) => input > above);
  if (!rates) return undefined;
  const millionths =
    Math.max(0, input - cached - written) * rates.input +
    cached * (rates.cacheRead ?? rates.input) +
    written * (rates.cacheWrite ?? rates.input) +
    output * rates.output;
  return Math.round(millionths * 1000) / 1e9;
}

/** What a model has used in one month. */
export interface Spend {
  /** Such as "2027-01". */
  month: string;
  provider: string;
  model: string;
  requests: number;
  input: number;
  output: number;
  /** Absent when the model had no known price. */
  cost?: number;
  /** Some of the cost rests on an estimated price or count. */
  estimated?: boolean;
}
