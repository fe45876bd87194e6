import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import Store from 'electron-store';
import { attempt } from 'es-toolkit';
import { isRecord } from '#shared/json';
import { type Settings, settings } from '#shared/settings';
import type { Home } from '../system/home';

/** A JSON file in the config folder. One that does not parse is set aside, never erased. */
export function openStore<Content extends Record<string, unknown>>(
  home: Home,
  name: string,
  onSetAside?: (path: string) => void,
): Store<Content> {
  function deserialize(text: string): Content {
    // Trimming drops the byte-order mark that some editors add.
    const [, content] = attempt(() => JSON.parse(text.trim()));
    if (isRecord(content)) return content as Content;
    const aside = join(home.config, `${name}.damaged-${Date.now()}.json`);
    renameSync(join(home.config, `${name}.json`), aside);
    onSetAside?.(aside);
    return {} as Content;
  }
  return new Store<Content>({
    cwd: home.config,
    name,
    configFileMode: 0o600,
    accessPropertiesByDotNotation: false,
    deserialize,
  });
}

export class SettingsStore {
  current: Settings;
  /** Where the file was put, if it could not be read. */
  setAside?: string;
  private readonly store: Store<Record<string, unknown>>;
  private readonly listeners: ((settings: Settings) => void)[] = [];

  constructor(home: Home) {
    this.store = openStore(home, 'settings', (path) => {
      this.setAside = path;
    });
    this.current = settings.parse(this.store.store);
  }

  change(changes: Partial<Settings>): void {
    const saved = this.store.store;
    // A file that was damaged or removed since the start must not take the settings in use with it.
    this.store.store = { ...(existsSync(this.store.path) ? saved : this.current), ...changes };
    this.current = settings.parse(this.store.store);
    for (const listener of this.listeners) listener(this.current);
  }

  /** Calls the listener now, and after every change. */
  follow(listener: (settings: Settings) => void): void {
    this.listeners.push(listener);
    listener(this.current);
  }
}
