import type { ModelChoice } from '#shared/chat/schema';
import { call } from '../api';

/** The model for a chat that has not chosen one. The first time, it is the first that the first provider lists. */
export async function defaultModel(): Promise<ModelChoice> {
  const [{ defaultModel: chosen }, providers] = await Promise.all([
    call('settings.get'),
    call('providers.list'),
  ]);
  if (chosen && providers.some(({ id }) => id === chosen.provider)) return chosen;
  const [provider] = providers;
  if (!provider) throw new Error('Connect a provider first.');
  const [model] = await call('providers.models', { id: provider.id });
  if (!model) throw new Error(`${provider.name} lists no models. Type a model’s name in the list below.`);
  const first = { provider: provider.id, model: model.id };
  await call('settings.set', { defaultModel: first });
  return first;
}
