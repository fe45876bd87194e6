// How the desktop starts and knows the app. The system is the one record, since the user can change it there too.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { app } from 'electron';
import { attempt } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { desktopEntry } from '../../../system/desktop-entry';
import { writeDurably } from '../../../system/files';
import { hashOf } from '../../../system/hash';
import { appImage } from '../../../system/install';

const customHome = process.env.BACKSCROLL_HOME && resolve(process.env.BACKSCROLL_HOME);

/** Not the deb's name, or an entry left behind would hide the deb's from the menu. */
const PORTABLE_ENTRY = 'app.backscroll.Portable.desktop';

function startArguments(): string[] {
  const given = ['--no-sandbox', '--disable-gpu'].filter((flag) => process.argv.includes(flag));
  return [...(process.defaultApp ? [app.getAppPath()] : []), ...given];
}

const launchArguments = (): string[] => [...startArguments(), '--background'];

/**
 * Wayland desktops give a global shortcut only to an app whose reverse-DNS name is that of an installed entry.
 * The deb brings one, and any other copy writes its own. Must run before the app is ready.
 */
export function introduceToWayland(): void {
  if (process.env.XDG_SESSION_TYPE !== 'wayland' || (app.isPackaged && !appImage())) return;
  app.setDesktopName(PORTABLE_ENTRY);
  const folder = join(process.env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'applications');
  const entry = desktopEntry(app.name, [appImage() ?? process.execPath, ...startArguments()]);
  // A full disk must not stop the start.
  attempt(() => {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, PORTABLE_ENTRY), `${entry}NoDisplay=true\n`);
  });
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
