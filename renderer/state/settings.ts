import { isEqual, omit, pickBy } from 'es-toolkit';
import { create } from 'zustand';
import type { ModelChoice } from '#shared/chat/schema';
import type { ProviderKind } from '#shared/models/kinds';
import { type ModelOverride, modelKey } from '#shared/models/model';
import type { ProviderStatus, Settings } from '#shared/settings';
import { call, on } from './api';

/** Both are undefined for the moment that it takes to ask. */
export const useSettings = create<{ settings?: Settings; providers?: ProviderStatus[] }>(() => ({}));

async function adopt(settings: Settings): Promise<void> {
  useSettings.setState({ settings, providers: await call('providers.list') });
}

/** Shows the change at once, so that a box answers its click and two quick changes both count. */
export async function saveSettings(change: Partial<Settings>): Promise<void> {
  const before = useSettings.getState().settings;
  useSettings.setState({ settings: before && { ...before, ...change } });
  try {
    await call('settings.set', change);
  } catch (error) {
    useSettings.setState({ settings: before });
    throw error;
  }
}

/** The size and prices that the user entered for a model. */
export const useOverride = (choice: ModelChoice): ModelOverride | undefined =>
  useSettings(({ settings }) => settings?.modelOverrides[modelKey(choice)]);

/** A value that is undefined goes back to the listed one. */
export function overrideModel(choice: ModelChoice, change: ModelOverride): Promise<void> {
  const all = useSettings.getState().settings?.modelOverrides ?? {};
  const key = modelKey(choice);
  const override = pickBy({ ...all[key], ...change }, (value) => value !== undefined);
  return saveSettings({
    modelOverrides: isEqual(override, {}) ? omit(all, [key]) : { ...all, [key]: override },
  });
}

export function followSettings(): void {
  on('settings.changed', adopt);
  void call('settings.get').then(adopt);
}

/** The kind that the form for a new provider starts with. */
export const useNewProvider = create<{ kind?: ProviderKind }>(() => ({}));
