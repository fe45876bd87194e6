// React's own `lazy` suspends, and React then holds the result back for 300 ms however soon it has loaded.
import { once } from 'es-toolkit';
import { type ComponentType, type ReactNode, useEffect } from 'react';
import { createStore, type StoreApi, useStore } from 'zustand';

interface Heavy<Module> {
  store: StoreApi<{ module?: Module; failure?: unknown }>;
  start(): unknown;
}

export function onFirstUse<Module>(load: () => Promise<Module>): Heavy<Module> {
  const store: Heavy<Module>['store'] = createStore(() => ({}));
  const start = (): Promise<void> =>
    load().then(
      (module) => store.setState({ module }),
      (failure) => store.setState({ failure }),
    );
  return { store, start: once(start) };
}

/** Undefined until the module is there. A failure to load it goes to the nearest error boundary. */
export function useLoaded<Module>({ store, start }: Heavy<Module>): Module | undefined {
  useEffect(() => void start(), [start]);
  const { module, failure } = useStore(store);
  if (failure) throw failure;
  return module;
}

/** A component that draws nothing until its code has loaded. */
export function lazy<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> & { preload(): unknown } {
  const heavy = onFirstUse(load);
  // biome-ignore lint/correctness/noComponentHookFactories: it is called once for each module, not in a render.
  function Lazy(props: Props): ReactNode {
    const Loaded = useLoaded(heavy)?.default;
    return Loaded && <Loaded {...props} />;
  }
  return Object.assign(Lazy, { preload: heavy.start });
}
