import { release } from 'node:os';
import { join } from 'node:path';
import { app, shell } from 'electron';
import { once } from 'es-toolkit';
import { findHome } from '../../../system/home';
import { describeForLog } from '../../../system/log-line';

/** Loaded for the first line, so that it costs the start nothing. */
const openLog = once(async () => {
  const { default: log } = await import('electron-log/node');
  const path = join(findHome().state, 'logs', 'backscroll.log');
  log.transports.console.level = false;
  log.transports.file.resolvePathFn = () => path;
  log.transports.file.writeOptions = { flag: 'a', mode: 0o600, encoding: 'utf8' };
  const system = `${process.platform} ${release()} ${process.arch}`;
  log.info(`Backscroll ${app.getVersion()} on Electron ${process.versions.electron}, ${system}`);
  return { log, path };
});

/** `what` must be the program's own words: nothing that the user, a model or a file supplied. */
export function logFailure(what: string, error?: unknown): void {
  const line = error === undefined ? what : `${what}: ${describeForLog(error)}`;
  void openLog().then(({ log }) => log.error(line));
}

export async function showLog(): Promise<void> {
  const { path } = await openLog();
  // Many desktops have no program for .log files.
  if (await shell.openPath(path)) shell.showItemInFolder(path);
}

export function logCrashes(): void {
  process.on('uncaughtExceptionMonitor', (error) => logFailure('Uncaught', error));
  process.on('unhandledRejection', (reason) => logFailure('Unhandled', reason));
  app.on('render-process-gone', (_event, _page, { reason }) => logFailure(`A window ended: ${reason}`));
  app.on('child-process-gone', (_event, { type, reason }) =>
    logFailure(`The ${type} process ended: ${reason}`),
  );
}
