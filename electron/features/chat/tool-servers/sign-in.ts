import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  type AuthProvider,
  auth,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import { coded, errorMessage } from '#shared/base/errors';

const PATIENCE_MS = 10 * 60_000;
const RENEWAL_PATIENCE_MS = 30_000;

/** What a sign-in leaves in the keychain. */
export interface Grant {
  redirectUrl: string;
  discovery?: OAuthDiscoveryState;
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
}

/** What a server asked for when it refused a request. */
export interface Challenge {
  resourceMetadataUrl?: URL;
  scope?: string;
}

/** The user's standing with one remote server. */
export interface Account {
  grant(): Grant | undefined;
  keep(grant: Grant): void;
  onSignInNeeded(challenge: Challenge): void;
}

interface Remote {
  url: string;
  /** Without the server's own headers, which are not for whoever signs its users in. */
  fetch: typeof fetch;
  account: Account;
}

/** Sends the token, and renews it. It never registers or opens a browser: that waits for the user's click. */
export function bearer({ url, fetch, account }: Remote): AuthProvider {
  async function renew(challenge: Challenge): Promise<void> {
    const grant = account.grant();
    const options = { serverUrl: url, fetchFn: until(AbortSignal.timeout(RENEWAL_PATIENCE_MS), fetch) };
    const outcome = grant?.tokens?.refresh_token && (await auth(providerOf(grant), options).catch(() => {}));
    // The user may have signed out meanwhile.
    if (grant && outcome === 'AUTHORIZED' && account.grant()) return account.keep(grant);
    account.onSignInNeeded(challenge);
    throw coded('signInNeeded');
  }
  // A refresh token may be good for one use, so calls that are refused together share a renewal.
  let renewal: Promise<void> | undefined;
  return {
    token: async () => account.grant()?.tokens?.access_token,
    onUnauthorized({ response }) {
      renewal ??= renew(extractWWWAuthenticateParams(response)).finally(() => {
        renewal = undefined;
      });
      return renewal;
    },
  };
}

/** Has the user sign in with their browser, which comes back to a loopback port that is open only meanwhile. */
export async function signIn(
  { url, fetch, account }: Remote,
  { resourceMetadataUrl, scope }: Challenge,
  openBrowser: (url: string) => void,
  stop: AbortSignal,
): Promise<void> {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(PATIENCE_MS)]);
  const state = randomUUID();
  const listener = createServer((request, response) => {
    const answer = URL.parse(request.url ?? '', 'http://127.0.0.1')?.searchParams;
    if (answer?.get('state') !== state) return void response.writeHead(404).end();
    response.writeHead(200, { 'content-type': 'text/plain', connection: 'close' });
    response.end('You can close this page and go back to Backscroll.', () => listener.emit('answer', answer));
  }).listen(0, '127.0.0.1');
  try {
    await once(listener, 'listening');
    // Each sign-in registers afresh, since a registration names its port.
    const grant: Grant = {
      redirectUrl: `http://127.0.0.1:${(listener.address() as AddressInfo).port}/signed-in`,
    };
    const provider: OAuthClientProvider = {
      ...providerOf(grant),
      state: () => state,
      saveClientInformation: (client) => void Object.assign(grant, { client }),
      redirectToAuthorization(page) {
        if (!/^https?:$/.test(page.protocol)) throw coded('signInNotWeb');
        openBrowser(page.href);
      },
    };
    const options = { serverUrl: url, resourceMetadataUrl, scope, fetchFn: until(signal, fetch) };
    await auth(provider, options);
    const [answer] = (await once(listener, 'answer', { signal })) as [URLSearchParams];
    const authorizationCode = answer.get('code');
    if (!authorizationCode) throw coded('signInDeclined');
    await auth(provider, { ...options, authorizationCode, iss: answer.get('iss') ?? undefined });
    signal.throwIfAborted();
    account.keep(grant);
  } catch (error) {
    const reason = signal.aborted ? 'It was not finished in time.' : errorMessage(error).slice(0, 300);
    throw coded('signInFailed', { reason });
  } finally {
    listener.close().closeAllConnections();
  }
}

/** Lets the SDK read and fill in a grant. */
function providerOf(grant: Grant): OAuthClientProvider {
  let verifier = '';
  return {
    redirectUrl: grant.redirectUrl,
    clientMetadata: {
      client_name: 'Backscroll',
      redirect_uris: [grant.redirectUrl],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    // Its warnings quote the other side, which may quote a token.
    sdkLogger: {},
    clientInformation: () => grant.client,
    tokens: () => grant.tokens,
    saveTokens: (tokens) => void Object.assign(grant, { tokens }),
    discoveryState: () => grant.discovery,
    saveDiscoveryState: (discovery) => void Object.assign(grant, { discovery }),
    codeVerifier: () => verifier,
    saveCodeVerifier(made) {
      verifier = made;
    },
    redirectToAuthorization() {},
  };
}

function until(signal: AbortSignal, send: typeof fetch): typeof fetch {
  return (address, init) => send(address, { ...init, signal });
}
