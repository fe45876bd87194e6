import { baseUrlFrom, KIND_NAMES, KINDS } from '#shared/models/kinds';
import type { Provider, Settings } from '#shared/settings';
import { randomId } from '../../system/hash';

type Saved = Pick<Settings, 'providers' | 'defaultModel'>;

/**
 * Adds or changes a provider. Chats, log entries, provider state and approvals all name it by its id, so at
 * another server it gets a new one, and only the choice for new chats follows it there.
 */
export function withProvider(
  { providers, defaultModel }: Saved,
  edited: Provider,
): Saved & { saved: Provider } {
  const before = providers.find(({ id }) => id === edited.id);
  if (!before) return { saved: edited, providers: [...providers, edited], defaultModel };
  const isMoved = new URL(before.baseUrl).origin !== new URL(edited.baseUrl).origin;
  const saved = isMoved ? { ...edited, id: `${edited.kind}-${randomId().slice(0, 8)}` } : edited;
  return {
    saved,
    providers: providers.map((each) => (each === before ? saved : each)),
    defaultModel:
      defaultModel?.provider === before.id ? { ...defaultModel, provider: saved.id } : defaultModel,
  };
}

/** The providers that environment variables supply. A key goes only to the address that was set with it. */
export function fromEnvironment(env: NodeJS.ProcessEnv): { provider: Provider; key: string }[] {
  return KIND_NAMES.flatMap((named) => {
    const { env: prefix, name } = KINDS[named];
    if (!prefix) return [];
    const key = env[`${prefix}_API_KEY`]?.trim() ?? '';
    const address = env[`${prefix}_BASE_URL`]?.trim() ?? '';
    const kind = named === 'openai' && address ? 'compatible' : named;
    if (!key && kind !== 'compatible') return [];
    const baseUrl = baseUrlFrom(address, kind);
    const host = URL.parse(baseUrl)?.host ?? baseUrl;
    // Pointing the variable at another host must not send it the last one's chats and log entries.
    const id = `env-${kind}${address && `-${URL.parse(baseUrl)?.hostname}`}`.replace(/[^\w-]/g, '-');
    return { provider: { id, name: kind === 'compatible' ? host : name, kind, baseUrl }, key };
  });
}
