import { create } from 'zustand';
import type { ProviderKind } from '#shared/models/kinds';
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

export function followSettings(): void {
  on('settings.changed', adopt);
  void call('settings.get').then(adopt);
}

/** The kind that the form for a new provider starts with. */
export const useNewProvider = create<{ kind?: ProviderKind }>(() => ({}));
