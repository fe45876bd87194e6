import { once } from 'es-toolkit';
import { useEffect } from 'react';
import { createStore, type StoreApi, useStore } from 'zustand';

interface Heavy<Module> {
  store: StoreApi<{ module?: Module }>;
  start(): unknown;
}

export function onFirstUse<Module>(load: () => Promise<Module>): Heavy<Module> {
  const store = createStore<{ module?: Module }>(() => ({}));
  return { store, start: once(async () => store.setState({ module: await load() })) };
}

/** Loads a heavy renderer. Until it is there, the caller shows the source. */
export function useLoaded<Module>({ store, start }: Heavy<Module>): Module | undefined {
  useEffect(() => void start(), [start]);
  return useStore(store).module;
}
