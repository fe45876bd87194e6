import { create } from 'zustand';
import type { ProviderStatus, Settings } from '#shared/settings';
import { call, on } from '../api';

/** Both are undefined for the moment that it takes to ask. */
export const useSettings = create<{ settings?: Settings; providers?: ProviderStatus[] }>(() => ({}));

async function adopt(settings: Settings): Promise<void> {
  useSettings.setState({ settings, providers: await call('providers.list') });
}

on('settings.changed', adopt);
void call('settings.get').then(adopt);
