import { existsSync } from 'node:fs';
import { join } from 'node:path';
import Store from 'electron-store';
import { attempt, isEqual } from 'es-toolkit';
import { isRecord } from '#shared/base/json';
import { type Settings, settings } from '#shared/settings';
import { renameSync } from '../../../system/held-files';
import type { Home } from '../../../system/home';
import { settingsPath } from '../../../system/home';
import { durable, settingsFile, settingsOptions, watchSettings } from '../../../system/settings-file';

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
    renameSync(settingsPath(home, name), aside);
    onSetAside?.(aside);
    return {} as Content;
  }
  return durable(new Store<Content>({ ...settingsOptions<Content>(home), name, deserialize }));
}

export class SettingsStore {
  current: Settings;
  /** Where the file was put, if it could not be read. */
  setAside?: string;
  /** Only what the user has set, so that a restore can tell that from a default. */
  private chosen: Record<string, unknown>;
  private readonly store: Store<Record<string, unknown>>;
  private readonly listeners: ((settings: Settings) => void)[] = [];

  constructor(home: Home) {
    this.store = openStore(home, 'settings', (path) => {
      this.setAside = path;
    });
    this.chosen = this.store.store;
    this.current = settings.parse(this.chosen);
    watchSettings(home, 'settings', () => {
      // An editor may be halfway through a change, so an unreadable file is not put aside yet.
      const [, saved] = attempt(() => settingsFile(home, 'settings').store);
      if (saved && Object.keys(saved).length > 0 && !isEqual(saved, this.chosen)) this.adopt(saved);
    });
  }

  change(changes: Partial<Settings>): void {
    const saved = this.store.store;
    // A file that was damaged or removed since the start must not take the settings in use with it.
    this.store.store = { ...(existsSync(this.store.path) ? saved : this.chosen), ...changes };
    this.adopt(this.store.store);
  }

  /** Calls the listener now, and after every change. */
  follow(listener: (settings: Settings) => void): void {
    this.listeners.push(listener);
    listener(this.current);
  }

  private adopt(chosen: Record<string, unknown>): void {
    this.chosen = chosen;
    this.current = settings.parse(chosen);
    for (const listener of this.listeners) listener(this.current);
  }
}
