import type { ModelInfo } from '#shared/models/model';
import type { Provider } from '#shared/settings';
import type { LocalModels } from '../embedded/local-models';

/** All that it takes to call a provider. It holds a key, so it never leaves the main process. */
export interface Connection {
  provider: Provider;
  /** Empty rather than absent, or an SDK would take one from the environment and send it to this address. */
  key: string;
  fetch: typeof fetch;
  /** For the embedded provider, in place of an address. */
  local?: Pick<LocalModels, 'list' | 'engine'>;
}

export interface ConnectedModel extends Connection {
  info: ModelInfo;
}
