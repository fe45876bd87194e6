// One app runs for each home. Starting another passes its flags on, unless it is a later build.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { app } from 'electron';
import { attempt, once } from 'es-toolkit';
import type { WindowFlags } from '../cli/window-options';
import type { Home } from '../system/home';

/** The bundler fills this in. */
declare const BUILT_AT: number;

const PATIENCE_MS = 20_000;

interface Arrival {
  flags: WindowFlags;
  /** An upgrade removes code that the running app has yet to load, so that app has to make way. */
  isLater: boolean;
}

/** False if another one runs, and goes on. */
export async function becomeTheInstance(home: Home, flags: WindowFlags): Promise<boolean> {
  // Electron's lock lives in this folder.
  const folder = join(home.state, 'window');
  app.setPath('userData', folder);
  const note = join(folder, 'built-at');
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    const isLater = BUILT_AT > Number(attempt(() => readFileSync(note, 'utf8'))[1] || BUILT_AT);
    if (app.requestSingleInstanceLock({ flags, isLater } satisfies Arrival)) break;
    if (!isLater || performance.now() > deadline) return false;
    await sleep(200);
  }
  // A full disk must not stop the start.
  attempt(() => writeFileSync(note, String(BUILT_AT), { mode: 0o600 }));
  return true;
}

export function onAnotherStart(follow: (flags: WindowFlags) => void): void {
  const makeWay = once(() => app.quit());
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    const { flags, isLater } = data as Arrival;
    if (isLater) makeWay();
    else follow(flags);
  });
}
