import { calcPrice, findProvider, type ModelPrice } from '@pydantic/genai-prices';
import { maxBy, uniq } from 'es-toolkit';
import { isNearby, KINDS } from '#shared/models/kinds';
import { FREE, type ModelInfo, type Rates } from '#shared/models/model';
import type { Provider } from '#shared/settings';

/** For a model with no known relative: the price of the makers' dearest general models, and a modest size. */
const CAUTIOUS = { prices: [{ input: 10, output: 50 }], contextWindow: 128_000 };
const MAKERS = ['openai', 'anthropic', 'google'];

/**
 * Fills in what a provider did not say about a model from the price catalogue, which ships with the app. What
 * that lacks too is estimated, so that a new model does not escape the cost check.
 */
export function withCatalogue(listed: ModelInfo, provider: Provider, providerId?: string): ModelInfo {
  if (KINDS[provider.kind].isLocal) return { ...listed, prices: FREE };
  if (listed.prices && listed.contextWindow) return listed;
  const own = calcPrice({}, listed.id, providerId ? { providerId } : { providerApiUrl: provider.baseUrl });
  // A gateway to a known model probably charges its maker's price, but may well give it less room.
  const priced = own ?? calcPrice({}, listed.id);
  const contextWindow = listed.contextWindow ?? own?.model.context_window;
  const prices = listed.prices ?? (priced ? ratesOf(priced.model_price) : undefined);
  const isPaid = providerId || !isNearby(URL.parse(provider.baseUrl)?.host ?? '');
  if (!isPaid || (prices && contextWindow)) return { ...listed, contextWindow, prices };
  const estimate = estimateFor(listed.id);
  return {
    ...listed,
    contextWindow,
    prices: prices ?? estimate.prices,
    ...(!prices && { isPriceEstimated: true }),
    // On a server of no known kind, any size is as likely as another.
    ...(!contextWindow &&
      providerId && {
        contextWindow: priced?.model.context_window ?? estimate.contextWindow,
        isSizeEstimated: true,
      }),
  };
}

/** A name without its maker and numbers: "claude-sonnet" for every Sonnet. */
const familyOf = (id: string): string => id.replace(/^.*\/|-?\d[\d.]*/g, '');

/** The highest price in the model's family, and the size of its latest member. */
function estimateFor(id: string): { prices: Rates[]; contextWindow: number } {
  const family = familyOf(id);
  const relatives = MAKERS.flatMap((providerId) =>
    (findProvider({ providerId })?.models ?? [])
      // The first generations cost many times what any has since.
      .filter((model) => familyOf(model.id) === family && (model.context_window ?? 0) >= 200_000)
      .flatMap((model) => calcPrice({}, model.id, { providerId }) ?? []),
  ).sort((a, b) => b.model.id.localeCompare(a.model.id, 'en', { numeric: true }));
  const prices = relatives.map(({ model_price }) => ratesOf(model_price));
  return {
    prices: maxBy(prices, ([rates]) => rates?.input ?? 0) ?? CAUTIOUS.prices,
    contextWindow: relatives[0]?.model.context_window ?? CAUTIOUS.contextWindow,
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
