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
