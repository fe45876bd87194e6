import { calcPrice, type ModelPrice } from '@pydantic/genai-prices';
import { uniq } from 'es-toolkit';
import { KINDS } from '#shared/models/kinds';
import { FREE, type ModelInfo, type Rates } from '#shared/models/model';
import type { Provider } from '#shared/settings';

/** Fills in what a provider did not say about a model from the price catalogue, which ships with the app. */
export function withCatalogue(listed: ModelInfo, provider: Provider, providerId?: string): ModelInfo {
  if (KINDS[provider.kind].isLocal) return { ...listed, prices: FREE };
  if (listed.prices && listed.contextWindow) return listed;
  const own = calcPrice({}, listed.id, providerId ? { providerId } : { providerApiUrl: provider.baseUrl });
  // A gateway to a known model probably charges its maker's price. A guessed size could block a good request.
  const priced = own ?? calcPrice({}, listed.id);
  return {
    ...listed,
    contextWindow: listed.contextWindow ?? own?.model.context_window,
    prices: listed.prices ?? (priced ? ratesOf(priced.model_price) : undefined),
  };
}

function ratesOf({ input_mtok, output_mtok, cache_read_mtok, cache_write_mtok }: ModelPrice): Rates[] {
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
