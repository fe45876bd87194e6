import { uniqBy, withTimeout } from 'es-toolkit';
import type { ModelChoice } from '#shared/chat/schema';
import { type ModelInfo, type ModelOverride, modelKey, overridden } from '#shared/models/model';
import type { ConnectedModel, Connection } from './protocol/connection';
import { explainError } from './protocol/explain-error';
import type { Fault } from './protocol/fault';
import { adapterFor } from './providers/adapters';

/** A prompt waits no longer than this for a provider to describe its models. */
const PATIENCE_MS = 3000;

/** No chat model has less, so a smaller request was refused for some other reason. */
const SMALLEST_WINDOW = 1024;

const keyOf = ({ provider, local }: Connection): string => JSON.stringify([provider, local?.list()]);

/** What is known about each provider's models. A list is fetched once, and again whenever the user looks at it. */
export class Models {
  private readonly lists = new Map<string, Promise<ModelInfo[]>>();

  constructor(
    private readonly connect: (provider: string) => Connection,
    private readonly overrides: () => Record<string, ModelOverride>,
    /** The context sizes that refusals have shown, by `modelKey`. */
    private readonly learnt: {
      get(key: string): number | undefined;
      set(key: string, size: number): void;
    } = new Map(),
  ) {}

  list(provider: string): Promise<ModelInfo[]> {
    const connection = this.connect(provider);
    const list = listModels(connection);
    const key = keyOf(connection);
    this.lists.set(key, list);
    list.catch(() => this.lists.delete(key));
    return list;
  }

  /** As its provider and the catalogue describe it, unless it has turned out to have less room. */
  async describe(choice: ModelChoice): Promise<ModelInfo> {
    const info = await this.listed(choice);
    const size = this.learnt.get(modelKey(choice));
    const isSmaller = size && size < (info.contextWindow ?? Infinity);
    return isSmaller ? overridden(info, { contextWindow: size }) : info;
  }

  /** Takes a model's context size from its refusal of so many tokens. */
  async learnFrom(choice: ModelChoice, { kind, window, detail }: Fault, tokens: number): Promise<void> {
    const key = modelKey(choice);
    if (kind !== 'overflow' || this.overrides()[key]?.contextWindow) return;
    // The server may have loaded the model anew, with another size.
    this.lists.delete(keyOf(this.connect(choice.provider)));
    const { contextWindow: listed } = await this.listed(choice);
    // Sizes are mostly powers of two. If this one is still too large, the next refusal halves it.
    const mayGuess = !listed && /context|too many tokens|too long/i.test(detail);
    const size = window ?? (mayGuess ? 2 ** Math.floor(Math.log2(tokens - 1)) : 0);
    if (size >= SMALLEST_WINDOW && size < (listed ?? Infinity)) this.learnt.set(key, size);
  }

  /** A server may take names that it does not list, or list nothing. */
  private async listed({ provider: id, model }: ModelChoice): Promise<ModelInfo> {
    const connection = this.connect(id);
    const { provider } = connection;
    const list = this.lists.get(keyOf(connection)) ?? this.list(id);
    const [{ withCatalogue }, { catalogue }] = await Promise.all([
      import('./providers/catalogue'),
      adapterFor(provider),
    ]);
    const models = await withTimeout(() => list, PATIENCE_MS).catch(() => []);
    // Ollama lists "name:latest" and also answers to "name".
    const listed = models.find((each) => each.id === model || each.id === `${model}:latest`);
    return withCatalogue({ baseUrl: models[0]?.baseUrl, ...listed, id: model }, provider, catalogue);
  }

  async open(choice: ModelChoice): Promise<ConnectedModel> {
    const info = overridden(await this.describe(choice), this.overrides()[modelKey(choice)]);
    return { ...this.connect(choice.provider), info };
  }
}

/** The first is the one to suggest: the newest, with a known price, of a family that suits most people. */
export async function listModels(connection: Connection): Promise<ModelInfo[]> {
  const { provider } = connection;
  const [{ withCatalogue }, adapter] = await Promise.all([
    import('./providers/catalogue'),
    adapterFor(provider),
  ]);
  const listed = await adapter.list(connection).catch((error) => {
    throw new Error(explainError(error, connection));
  });
  const models = listed.map((model) => withCatalogue(model, provider, adapter.catalogue));
  const version = ({ id }: ModelInfo): string => id.replace(/-\d{8}$/, '');
  const preferred = (adapter.preferred ?? []).flatMap((family) =>
    models
      .filter(({ id }) => family.test(id))
      .sort((a, b) => version(b).localeCompare(version(a), 'en', { numeric: true })),
  );
  const known = preferred.filter((model) => !model.isPriceEstimated && !model.isSizeEstimated);
  return uniqBy([...[...known, ...preferred].slice(0, 1), ...models], ({ id }) => id);
}
