import { setTimeout as sleep } from 'node:timers/promises';
import { once } from 'es-toolkit';

/** Time for a page that has loaded to fetch and draw its list. */
const DRAWING_MS = 200;
/** There may be no window at all, as when it is started at login. */
const PATIENCE_MS = 2000;

const loaded = Promise.withResolvers<void>();

export const notePageLoaded = (): void => loaded.resolve();

/** Whatever the first window can do without waits for this, so as not to compete with it. */
export const afterStart = once(() =>
  Promise.race([loaded.promise.then(() => sleep(DRAWING_MS)), sleep(PATIENCE_MS)]),
);
