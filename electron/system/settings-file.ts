// The one way to keep settings: a JSON file in the config folder, which any thread, command or editor may change.

import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Conf, { type Options } from 'conf';
import { attempt } from 'es-toolkit';
import type { z } from 'zod';
import { coded } from '#shared/base/errors';
import { syncFoldersNow } from './files';
import type { Home } from './home';
import { settingsPath } from './home';
import { Watcher } from './watcher';

type Content = Record<string, unknown>;

const SETTLE_MS = 50;

export function settingsOptions<Saved extends Content>(home: Home): Options<Saved> {
  return {
    cwd: home.config,
    configFileMode: 0o600,
    accessPropertiesByDotNotation: false,
    // Trimming drops the byte-order mark that some editors add.
    deserialize: (text) => JSON.parse(text.trim()),
  };
}

/** Conf flushes a file and then renames it, which a power cut would undo. */
export function durable<Store extends Pick<Conf, 'events' | 'path'>>(store: Store): Store {
  const folder = dirname(store.path);
  // The change is made by now, and a listener has nobody to throw to.
  store.events.addEventListener('change', () => attempt(() => syncFoldersNow([folder, dirname(folder)])));
  return store;
}

/** It throws while the file is unreadable, and leaves the file as it is. */
export function settingsFile(home: Home, name: string): Conf<Content> {
  return durable(new Conf({ ...settingsOptions<Content>(home), configName: name }));
}

/** Falling back to defaults could undo a choice that protects something, so a damaged file pauses its `feature`. */
export function readSettings<Settings>(
  home: Home,
  name: string,
  schema: z.ZodType<Settings>,
  feature: string,
): Settings {
  try {
    return schema.parse(settingsFile(home, name).store);
  } catch (cause) {
    throw coded('settingsUnreadable', { feature, path: settingsPath(home, name), cause });
  }
}

/** Calls `onChange` now, and whenever the file may have changed. */
export function watchSettings(home: Home, name: string, onChange: () => void): void {
  mkdirSync(home.config, { recursive: true, mode: 0o700 });
  const watcher: Watcher = new Watcher({
    settleMs: SETTLE_MS,
    folders: () => [home.config],
    heard: (_folder, file) => file === `${name}.json` && watcher.note(file),
    async catchUp() {
      onChange();
      return SETTLE_MS;
    },
    failed: () => 60_000,
  });
}
