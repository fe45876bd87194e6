import { spawn } from 'node:child_process';
import { coded } from '#shared/base/errors';
import { addressedMessage } from '#shared/chat/message-link';
import { appFolder, isPackaged } from '../../system/install';
import { chatIdFor, openLibrary } from './open-library';
import type { WindowFlags } from './window-options';

interface ChromiumFlags {
  sandbox?: boolean;
  disableGpu?: boolean;
}

/** Starts the app, which passes the flags on and exits if it is running already. */
export async function openWindow(flags: WindowFlags & ChromiumFlags): Promise<void> {
  if (flags.project?.trim() === '') throw coded('projectUnnamed');
  // A wrong id is reported here, where the user typed it.
  if (flags.session !== undefined) chatIdFor(await openLibrary(), flags.session);
  if (flags.link && !addressedMessage(flags.link)) throw coded('notAddress');

  const electron = process.versions.electron
    ? process.execPath
    : (await import('../../../build/setup/runtime.js')).installElectron();
  // Chromium refuses to run its sandbox as root.
  const isSandboxed = flags.sandbox !== false && process.getuid?.() !== 0;
  // An installer sees to this itself.
  if (isSandboxed && !isPackaged) (await import('../../../build/setup/linux.js')).allowSandbox(electron);
  const args = [
    !isPackaged && appFolder,
    !isSandboxed && '--no-sandbox',
    flags.disableGpu && '--disable-gpu',
    flags.chat !== undefined && `--chat=${flags.chat}`,
    flags.session !== undefined && `--session=${flags.session}`,
    flags.project !== undefined && `--project=${flags.project}`,
    flags.model !== undefined && `--model=${flags.model}`,
    flags.memory === false && '--no-memory',
    flags.quickAsk && '--quick-ask',
    flags.background && '--background',
    flags.link,
  ].filter((arg) => typeof arg === 'string');

  const { ELECTRON_RUN_AS_NODE, ...env } = process.env;
  const app = spawn(electron, args, { stdio: 'inherit', env });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => app.kill(signal));
  app.on('exit', (code) => process.exit(code ?? 1));
}
