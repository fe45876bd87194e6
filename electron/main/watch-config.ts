import { mkdirSync, watch } from 'node:fs';
import { debounce } from 'es-toolkit';
import type { Home } from '../system/home';
import { logFailure } from './log';

const SETTLE_MS = 50;

/** Follows a file in the config folder, which the command line may change too. */
export function watchConfig(home: Home, file: string, onChange: () => void): void {
  const settled = debounce(onChange, SETTLE_MS);
  mkdirSync(home.config, { recursive: true, mode: 0o700 });
  watch(home.config, (_event, name) => name === file && settled()).on('error', (error) =>
    logFailure('Watching the settings', error),
  );
}
