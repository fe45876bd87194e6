import { plural } from '#shared/base/text';
import { MAKE_ROOM } from '#shared/context/quote';
import { KINDS } from '#shared/models/kinds';
import type { Provider } from '#shared/settings';
import type { Connection } from './connection';
import { type Fault, faultOf, isAboutImages, OVER_ALLOWANCE } from './fault';

const LONGEST_DETAIL = 400;

/** What went wrong with a provider, and what the user can do about it. */
export function explainError(error: unknown, { provider, key }: Connection): string {
  const fault = faultOf(error);
  if (provider.kind === 'embedded') return fault.detail; // Our own engine's errors are written for the user.
  // Some servers repeat the key in their complaint, and this text is saved in the chat.
  const detail = key ? fault.detail.replaceAll(key, '[your key]') : fault.detail;
  return `${advice(fault, provider, Boolean(key))} (${detail.slice(0, LONGEST_DETAIL)})`;
}

/** The first half of the advice, for a fault that may pass by itself. */
export function describeDelay({ kind }: Fault, { name }: Provider): string {
  return kind === 'rate' ? `${name} is limiting requests.` : `${name} had a fault of its own.`;
}

function advice(fault: Fault, provider: Provider, hasKey: boolean): string {
  const { name, baseUrl } = provider;
  const host = URL.parse(baseUrl)?.host ?? baseUrl;
  if (!hasKey && (fault.kind === 'key' || (fault.kind === 'forbidden' && KINDS[provider.kind].key)))
    return `${name} needs a key, and Backscroll has none to send. Without a keychain, a key is forgotten when you quit. Enter it in Settings.`;
  if (['refused', 'server', 'unknown-model'].includes(fault.kind) && isAboutImages(fault))
    return `${name} did not take the image. Edit the prompt to remove it, or choose another model.`;
  switch (fault.kind) {
    case 'key':
      return `${name} did not accept the key. Check it in Settings.`;
    case 'balance':
      return `Your ${name} account is out of credit or has reached its spending limit. Add credit there, then retry.`;
    case 'daily':
      return `Your daily quota at ${name} is used up. Wait until it is renewed, raise it there, or choose another model.`;
    case 'forbidden':
      return `${name} does not give your account access to this. Choose another model, or check what your account there allows.`;
    case 'overflow':
      if (OVER_ALLOWANCE.test(fault.detail))
        return `This is more than your ${name} account may send at once, so waiting will not help. ${MAKE_ROOM}`;
      return `This is more than the model has room for. ${MAKE_ROOM}`;
    case 'rate':
    case 'server':
      return `${describeDelay(fault, provider)} Retry in ${describeWait(fault.waitMs)}, or choose another model.`;
    case 'unknown-model':
      return `${name} does not know this model or address. Choose another model, or check the address in Settings.`;
    case 'refused':
      return `${name} refused the request. Check this chat’s settings, or choose another model.`;
    case 'closed-early':
    case 'garbled':
      return `${name} sent an answer that could not be read. Check its address in Settings; it often ends in /v1.`;
    case 'dropped':
      return `The connection to ${host} broke off. Retry to ask again.`;
    case 'certificate':
      return `No secure connection to ${host} could be made. Check the address, or add its certificate to your system.`;
    case 'redirect':
      return `${host} points to another address, to which nothing was sent. If you trust that one, enter it in Settings.`;
    case 'unreachable':
      return `The connection to ${host} failed. Check that the server is running and can be reached, then retry.`;
  }
}

function describeWait(waitMs = 0): string {
  const minutes = Math.ceil(waitMs / 60_000);
  if (minutes <= 1) return 'a moment';
  return minutes < 120 ? plural(minutes, 'minute') : plural(Math.round(minutes / 60), 'hour');
}
