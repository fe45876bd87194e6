import { app, net, session } from 'electron';
import { mapValues, once } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { KINDS } from '#shared/models/kinds';
import { EMBEDDED } from '#shared/models/local';
import type { Provider, ProviderStatus } from '#shared/settings';
import type { LocalModels } from '../../../models/embedded/local-models';
import type { Connection } from '../../../models/protocol/connection';
import { fromEnvironment, withProvider } from '../../../models/providers/set-up';
import { broadcast } from '../desktop/ipc';
import type { Keychain } from '../desktop/keychain';
import type { SettingsStore } from '../desktop/settings-store';

/** A key is filed under its provider's address, so changing the address cannot send it somewhere new. */
const keyName = ({ id, baseUrl }: Provider): string => `provider ${id} ${new URL(baseUrl).origin}`;

const toAscii = (text: string): string => text.toWellFormed().replace(/[^\0-\x7f]+/g, encodeURIComponent);

/** Electron's fetch throws where nothing can catch it if a header is not Latin-1 (electron/electron#42244). */
const escapeHeaders = once(() =>
  session.defaultSession.webRequest.onHeadersReceived(
    { urls: ['http://*/*', 'https://*/*'] },
    ({ responseHeaders = {}, statusLine }, answer) =>
      answer({
        responseHeaders: mapValues(responseHeaders, (values) => values.map(toAscii)),
        statusLine: toAscii(statusLine),
      }),
  ),
);

/** Electron would show the user's first certificate, and so their name, to any server that asks for one. */
const withholdCertificates = once(() =>
  app.on('select-client-certificate', (event, _page, _url, _certificates, choose) => {
    event.preventDefault();
    choose();
  }),
);

/** Electron's fetch follows the system's proxy and certificates. */
export const systemFetch: typeof fetch = (input, init) => {
  escapeHeaders();
  withholdCertificates();
  return net.fetch(input instanceof URL ? input.href : input, init);
};

/** A redirect would take the chat, and any key in a header of the provider's own, to another address. */
const providerFetch: typeof fetch = (input, init) =>
  systemFetch(input, { ...init, redirect: 'error', cache: 'no-store' });

const BUILT_IN: Provider = { id: EMBEDDED, kind: 'embedded', name: KINDS.embedded.name, baseUrl: '' };

/** The providers that the user set up, those that the environment supplies, and ours once it has a model. */
export class Providers {
  private readonly supplied = fromEnvironment(process.env).map((each) => ({ ...each, fetch: providerFetch }));

  constructor(
    private readonly settings: SettingsStore,
    private readonly local: LocalModels,
    private readonly keychain: Keychain,
  ) {}

  list(): ProviderStatus[] {
    return [
      ...this.settings.current.providers.map((provider) => ({
        ...provider,
        key: this.keychain.state(keyName(provider)),
      })),
      ...this.supplied.map(({ provider }) => ({ ...provider, key: 'environment' as const })),
      ...(this.local.list().length > 0 ? [{ ...BUILT_IN, key: 'built-in' as const }] : []),
    ];
  }

  connect(id: string): Connection {
    if (id === EMBEDDED) return { provider: BUILT_IN, key: '', fetch: providerFetch, local: this.local };
    const saved = this.settings.current.providers.find((provider) => provider.id === id);
    const connection = saved
      ? this.connectTo(saved)
      : this.supplied.find(({ provider }) => provider.id === id);
    if (!connection) throw coded('providerNotHere');
    return connection;
  }

  connectTo(provider: Provider, key = this.keychain.get(keyName(provider))): Connection {
    return { provider, key: key ?? '', fetch: providerFetch };
  }

  save(edited: Provider, key?: string): void {
    const before = this.settings.current.providers.find(({ id }) => id === edited.id);
    const { saved, ...changes } = withProvider(this.settings.current, edited);
    if (before && (key === '' || before.id !== saved.id)) this.keychain.remove(keyName(before));
    if (key) this.keychain.set(keyName(saved), key);
    this.settings.change(changes);
  }

  keepKey(id: string, isKept: boolean): void {
    const provider = this.settings.current.providers.find((each) => each.id === id);
    if (provider) this.keychain.keepUnencrypted(keyName(provider), isKept);
    broadcast('settings.changed', this.settings.current);
  }

  remove(id: string): void {
    const { providers, defaultModel } = this.settings.current;
    for (const provider of providers) if (provider.id === id) this.keychain.remove(keyName(provider));
    this.settings.change({
      providers: providers.filter((provider) => provider.id !== id),
      defaultModel: defaultModel?.provider === id ? undefined : defaultModel,
    });
  }
}
