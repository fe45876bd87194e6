import { calcPrice } from '@pydantic/genai-prices';
import { isNearby, KINDS } from '#shared/models/kinds';
import { FREE, type ModelInfo } from '#shared/models/model';
import type { Provider } from '#shared/settings';
import { likeItsFamily, ratesOf } from '../../system/prices';

/** For a model with no known relative: the price of the makers' dearest general models, and a modest size. */
const CAUTIOUS = { prices: [{ input: 10, output: 50 }], contextWindow: 128_000 };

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
  const estimate = likeItsFamily(listed.id);
  return {
    ...listed,
    contextWindow,
    prices: prices ?? estimate.prices ?? CAUTIOUS.prices,
    ...(!prices && { isPriceEstimated: true }),
    // On a server of no known kind, any size is as likely as another.
    ...(!contextWindow &&
      providerId && {
        contextWindow: priced?.model.context_window ?? estimate.contextWindow ?? CAUTIOUS.contextWindow,
        isSizeEstimated: true,
      }),
  };
}
