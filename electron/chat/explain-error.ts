import type { Provider } from '#shared/settings';
import { errorMessage } from '#shared/text';
import type { Connection } from './connection';

/** What went wrong with a provider, and what the user can do about it. */
export function explainError(error: unknown, { provider, key }: Connection): string {
  const status = error instanceof Error && 'statusCode' in error ? Number(error.statusCode) : 0;
  // Some servers repeat the key in their complaint, and this text is saved in the chat.
  const detail = key ? errorMessage(error).replaceAll(key, '[your key]') : errorMessage(error);
  return `${advice(status, provider)} (${detail})`;
}

function advice(status: number, { name, baseUrl }: Provider): string {
  if (status === 401 || status === 403) return `${name} did not accept the key. Check it in Settings.`;
  if (status === 404) return `${name} does not know this model or address. Check both in Settings.`;
  if (status === 429) return `${name} is limiting requests. Wait a little, then retry.`;
  if (status >= 500) return `${name} had a fault of its own. Retry in a moment.`;
  if (status >= 400) return `${name} refused the request.`;
  return `The connection to ${new URL(baseUrl).host} failed. Check that the server is running, then retry.`;
}
