import type { Provider } from '#shared/settings';

/** All that it takes to call a provider. It holds a key, so it never leaves the main process. */
export interface Connection {
  provider: Provider;
  key?: string;
  fetch: typeof fetch;
}
