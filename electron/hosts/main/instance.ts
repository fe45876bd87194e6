// One app runs for each home. Starting another passes its flags on, unless it is a later build.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { app } from 'electron';
import { attempt, once } from 'es-toolkit';
import type { Home } from '../../system/home';
import type { WindowFlags } from '../cli/window-options';

/** The bundler fills this in. */
declare const BUILT_AT: number;

const PATIENCE_MS = 20_000;

/** Both are ASCII text. On the way, Electron trims any byte that looks like a space and lies beside a zero. */
interface Arrival {
  flags: string;
  builtAt: string;
}

const following = Promise.withResolvers<(flags: WindowFlags) => void>();

/** Says when the running app was built. */
const notePath = (): string => join(app.getPath('userData'), 'built-at');

/** An upgrade removes code that the running app has yet to load, so that app has to make way. */
function isLater(builtAt: number): boolean {
  return builtAt > Number(attempt(() => readFileSync(notePath(), 'utf8'))[1] || builtAt);
}

/** False if another one runs, and goes on. */
export async function becomeTheInstance(home: Home, flags: WindowFlags): Promise<boolean> {
  // Electron's lock lives in this folder.
  app.setPath('userData', join(home.state, 'window'));
  // macOS sends a link as an event, which can come before the app is ready.
  app.on('open-url', (_event, link) => void following.promise.then((follow) => follow({ link })));
  const arrival: Arrival = { flags: encodeURIComponent(JSON.stringify(flags)), builtAt: String(BUILT_AT) };
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    const shouldWait = isLater(BUILT_AT);
    if (app.requestSingleInstanceLock(arrival)) break;
    if (!shouldWait || performance.now() > deadline) return false;
    await sleep(200);
  }
  // A full disk must not stop the start.
  attempt(() => writeFileSync(notePath(), String(BUILT_AT), { mode: 0o600 }));
  return true;
}

export function onAnotherStart(follow: (flags: WindowFlags) => void): void {
  following.resolve(follow);
  // On the other systems the package declares it.
  if (process.platform === 'win32' && app.isPackaged) app.setAsDefaultProtocolClient('backscroll');
  const makeWay = once(() => app.quit());
  app.on('second-instance', (_event, _argv, _cwd, data) => {
    const { flags, builtAt } = data as Arrival;
    // The running app decides. One that started at the same moment may have read an earlier app's build time.
    if (isLater(Number(builtAt))) makeWay();
    else follow(JSON.parse(decodeURIComponent(flags)));
  });
}
