// The system is the one record of this, since the user can change it there too.

import { existsSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { app } from 'electron';
import { coded } from '#shared/base/errors';
import { desktopEntry } from '../../../system/desktop-entry';
import { writeDurably } from '../../../system/files';
import { hashOf } from '../../../system/hash';
import { appImage } from '../../../system/install';

const customHome = process.env.BACKSCROLL_HOME && resolve(process.env.BACKSCROLL_HOME);

function launchArguments(): string[] {
  const needed = ['no-sandbox', 'disable-gpu'].filter((name) => app.commandLine.hasSwitch(name));
  return [
    ...(process.defaultApp ? [app.getAppPath()] : []),
    ...needed.map((name) => `--${name}`),
    '--background',
  ];
}

/** Electron has no login items on Linux, where desktops read this folder instead. */
function autostartFile(): string {
  const name = customHome ? `backscroll-${hashOf(customHome)}` : 'backscroll';
  return join(app.getPath('appData'), 'autostart', `${name}.desktop`);
}

export function startsAtLogin(): boolean {
  if (process.platform !== 'linux') return app.getLoginItemSettings({ args: launchArguments() }).openAtLogin;
  const switchedOff = /^(Hidden=true|X-GNOME-Autostart-enabled=false)/m;
  return existsSync(autostartFile()) && !switchedOff.test(readFileSync(autostartFile(), 'utf8'));
}

export async function setStartAtLogin(openAtLogin: boolean): Promise<void> {
  if (openAtLogin && process.platform === 'darwin' && process.defaultApp) throw coded('loginNeedsPackage');
  if (process.platform !== 'linux') return app.setLoginItemSettings({ openAtLogin, args: launchArguments() });
  if (!openAtLogin) return rm(autostartFile(), { force: true });
  const environment = customHome ? ['env', `BACKSCROLL_HOME=${customHome}`] : [];
  const command = [...environment, appImage() ?? process.execPath, ...launchArguments()];
  await writeDurably(autostartFile(), desktopEntry(app.name, command));
}

/** macOS passes a login item no arguments. */
export function wasOpenedAtLogin(): boolean {
  return process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin;
}
