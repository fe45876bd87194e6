// The settings file, for threads and commands that have no store. It holds only what the user has set.
import Conf from 'conf';
import type { Home } from './home';

/** Its `store` throws while the file is unreadable, and the file is left as it is. */
export function savedSettings(home: Home): Conf<Record<string, unknown>> {
  return new Conf({
    cwd: home.config,
    configName: 'settings',
    configFileMode: 0o600,
    accessPropertiesByDotNotation: false,
    // Trimming drops the byte-order mark that some editors add.
    deserialize: (text) => JSON.parse(text.trim()),
  });
}
