import { renameSync } from 'node:fs';
import { join } from 'node:path';
import Store from 'electron-store';
import { type Settings, settings } from '#shared/settings';
import type { Home } from '../system/home';

/** A JSON file in the config folder. One that does not parse is set aside, never erased. */
export function openStore<Content extends Record<string, unknown>>(home: Home, name: string): Store<Content> {
  const open = (): Store<Content> =>
    new Store<Content>({
      cwd: home.config,
      name,
      configFileMode: 0o600,
      accessPropertiesByDotNotation: false,
    });
  try {
    return open();
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    renameSync(join(home.config, `${name}.json`), join(home.config, `${name}.damaged-${Date.now()}.json`));
    return open();
  }
}

export class SettingsStore {
  current: Settings;
  private readonly store: Store<Record<string, unknown>>;
  private readonly listeners: ((settings: Settings) => void)[] = [];

  constructor(home: Home) {
    this.store = openStore(home, 'settings');
    this.current = settings.parse(this.store.store);
  }

  change(changes: Partial<Settings>): void {
    this.store.store = { ...this.store.store, ...changes };
    this.current = settings.parse(this.store.store);
    for (const listener of this.listeners) listener(this.current);
  }

  /** Calls the listener now, and after every change. */
  follow(listener: (settings: Settings) => void): void {
    this.listeners.push(listener);
    listener(this.current);
  }
}
