import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { debounce, once } from 'es-toolkit';

const QUIET_MS = 2000;

const collector = once((): NodeJS.GCFunction => {
  setFlagsFromString('--expose-gc');
  return runInNewContext('gc');
});

/**
 * A thread that goes quiet after a large job keeps that job's garbage, as nothing prompts a collection.
 * At a million messages that is about 45 MB, for as long as the app runs.
 */
export const releaseMemorySoon = debounce(
  () => collector()({ type: 'major', execution: 'sync', flavor: 'last-resort' }),
  QUIET_MS,
);
