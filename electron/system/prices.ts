// Prices from the catalogue that ships with the app, for the app's own requests and for what agents used.

import { calcPrice, findProvider, type ModelPrice } from '@pydantic/genai-prices';
import { maxBy, memoize, uniq } from 'es-toolkit';
import type { Rates } from '#shared/models/model';

const MAKERS = ['openai', 'anthropic', 'google'];

/** A name without its maker and numbers: "claude-sonnet" for every Sonnet. */
const familyOf = (id: string): string => id.replace(/^.*\/|-?\d[\d.]*/g, '');

/** The highest price in the model's family, and the size of its latest member. */
export const likeItsFamily = memoize((id: string): { prices?: Rates[]; contextWindow?: number } => {
  const family = familyOf(id);
  const relatives = MAKERS.flatMap((providerId) =>
    (findProvider({ providerId })?.models ?? [])
      // The first generations cost many times what any has since.
      .filter((model) => familyOf(model.id) === family && (model.context_window ?? 0) >= 200_000)
      .flatMap((model) => calcPrice({}, model.id, { providerId }) ?? []),
  ).sort((a, b) => b.model.id.localeCompare(a.model.id, 'en', { numeric: true }));
  const prices = relatives.map(({ model_price }) => ratesOf(model_price));
  return {
    prices: maxBy(prices, ([rates]) => rates?.input ?? 0),
    contextWindow: relatives[0]?.model.context_window,
  };
});

export function ratesOf({ input_mtok, output_mtok, cache_read_mtok, cache_write_mtok }: ModelPrice): Rates[] {
  const starts = [input_mtok, output_mtok].flatMap((price) =>
    typeof price === 'object' ? price.tiers.map(({ start }) => start) : [],
  );
  return [undefined, ...uniq(starts).sort((a, b) => a - b)].map((above) => {
    const rate = (price: ModelPrice[string]): number | undefined =>
      typeof price === 'object'
        ? (price.tiers.findLast(({ start }) => start <= (above ?? 0))?.price ?? price.base)
        : price;
    return {
      above,
      input: rate(input_mtok) ?? 0,
      output: rate(output_mtok) ?? 0,
      cacheRead: rate(cache_read_mtok),
      cacheWrite: rate(cache_write_mtok),
    };
  });
}
