import { uniqBy, withTimeout } from 'es-toolkit';
import type { ModelChoice } from '#shared/chat/schema';
import { type ModelInfo, type ModelOverride, modelKey, overridden } from '#shared/models/model';
import type { ConnectedModel, Connection } from './calling/connection';
import { explainError } from './calling/explain-error';
import { adapterFor } from './providers/adapters';

/** A prompt waits no longer than this for a provider to describe its models. */
const PATIENCE_MS = 3000;

const keyOf = ({ provider, local }: Connection): string => JSON.stringify([provider, local?.list()]);

/** What is known about each provider's models. A list is fetched once, and again whenever the user looks at it. */
export class Models {
  private readonly lists = new Map<string, Promise<ModelInfo[]>>();

  constructor(
    private readonly connect: (provider: string) => Connection,
    private readonly overrides: () => Record<string, ModelOverride>,
  ) {}

  list(provider: string): Promise<ModelInfo[]> {
    const connection = this.connect(provider);
    const list = listModels(connection);
    const key = keyOf(connection);
    this.lists.set(key, list);
    list.catch(() => this.lists.delete(key));
    return list;
  }

  /** As its provider and the catalogue describe it. A server may take names that it does not list, or list nothing. */
  async describe({ provider: id, model }: ModelChoice): Promise<ModelInfo> {
    const connection = this.connect(id);
    const { provider } = connection;
    const list = this.lists.get(keyOf(connection)) ?? this.list(id);
    const [{ withCatalogue }, { catalogue }] = await Promise.all([
      import('./catalogue'),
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
  const [{ withCatalogue }, adapter] = await Promise.all([import('./catalogue'), adapterFor(provider)]);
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
