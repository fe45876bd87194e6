import { useEffect, useMemo } from 'react';
import { create } from 'zustand';
import { coded } from '#shared/base/errors';
import type { ModelChoice } from '#shared/chat/schema';
import { type ModelInfo, modelKey, overridden } from '#shared/models/model';
import { call } from './api';
import { useSettings } from './settings';

/** The model for a chat that has not chosen one. The first time, it is the one that the first provider suggests. */
export async function defaultModel(): Promise<ModelChoice> {
  const [{ defaultModel: chosen }, providers] = await Promise.all([
    call('settings.get'),
    call('providers.list'),
  ]);
  if (chosen && providers.some(({ id }) => id === chosen.provider)) return chosen;
  const [provider] = providers;
  if (!provider) throw coded('connectProvider');
  const [model] = await call('providers.models', { id: provider.id });
  if (!model) throw coded('noModelsListed', { name: provider.name });
  const first = { provider: provider.id, model: model.id };
  await call('settings.set', { defaultModel: first });
  return first;
}

const useDescriptions = create<Record<string, ModelInfo>>(() => ({}));

async function describe(choice: ModelChoice): Promise<ModelInfo> {
  const info = await call('providers.describe', choice);
  useDescriptions.setState({ [modelKey(choice)]: info });
  return info;
}

export async function modelInfo(choice: ModelChoice): Promise<ModelInfo> {
  const info = await describe(choice);
  return overridden(info, useSettings.getState().settings?.modelOverrides[modelKey(choice)]);
}

/** As its provider describes it, once that is known. */
export function useListedModel(choice: ModelChoice | undefined): ModelInfo | undefined {
  const { provider, model } = choice ?? {};
  const address = useSettings(({ providers }) => providers?.find(({ id }) => id === provider)?.baseUrl);
  useEffect(() => {
    // Sending says what is wrong; until then the model's size and price are only missing.
    if (provider && model && address !== undefined) describe({ provider, model }).catch(() => {});
  }, [provider, model, address]);
  return useDescriptions((all) => choice && all[modelKey(choice)]);
}

export function useModelInfo(choice: ModelChoice | undefined): ModelInfo | undefined {
  const listed = useListedModel(choice);
  const override = useSettings(({ settings }) => choice && settings?.modelOverrides[modelKey(choice)]);
  return useMemo(() => listed && overridden(listed, override), [listed, override]);
}
