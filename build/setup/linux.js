import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isatty } from 'node:tty';
import { ASIDE, output, run } from './shell.js';

/** Each file that we look for, and the Debian package that brings it. */
export const RUNTIME = {
  'libgtk-3.so.0': 'libgtk-3-0',
  'libnss3.so': 'libnss3',
  'libasound.so.2': 'libasound2',
  'libgbm.so.1': 'libgbm1',
};
export const VIRTUAL_DISPLAY = { 'xvfb-run': 'xvfb', xauth: 'xauth' };
export const TEST_DESKTOP = {
  ...VIRTUAL_DISPLAY,
  git: 'git',
  xdotool: 'xdotool',
  openbox: 'openbox',
  trayer: 'trayer',
  'dbus-daemon': 'dbus',
  'gnome-keyring-daemon': 'gnome-keyring',
  'libsecret-1.so.0': 'libsecret-1-0',
};

/**
 * Installs what is missing when root; otherwise stops with the one command to run.
 * @param {Record<string, string>} needs
 */
export function installSystemPackages(needs) {
  if (process.platform !== 'linux') return;
  const libraries = output('/sbin/ldconfig', ['-p']);
  /** @param {string} file */
  const isPresent = (file) =>
    file.includes('.so') ? (libraries?.includes(file) ?? true) : output('sh', ['-c', `command -v ${file}`]);
  const missing = Object.entries(needs)
    .filter(([file]) => !isPresent(file))
    .map(([, name]) => name);
  if (missing.length === 0) return;

  // `satisfy` accepts a package that another provides, as libasound2t64 does on newer releases.
  const install = `apt-get update -qq && apt-get satisfy -qq -y --no-install-recommends "${missing.join(', ')}"`;
  if (process.getuid?.() !== 0) {
    throw new Error(
      `Backscroll needs some system packages. Run this, then try again:\n\n  sudo sh -c '${install}'`,
    );
  }
  run('sh', ['-c', install], { ...ASIDE, env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

const SET_USER_ID = 0o4000;

/**
 * Chromium's sandbox needs user namespaces, which Ubuntu denies to programs that it does not know, or else a
 * helper that belongs to root. Asks for `sudo` in a terminal; otherwise stops with the one command to run.
 * @param {string} electron the executable
 */
export function allowSandbox(electron) {
  if (process.platform !== 'linux' || process.getuid?.() === 0) return;
  const helper = join(dirname(electron), 'chrome-sandbox');
  const { uid, mode } = statSync(helper);
  if (uid === 0 && mode & SET_USER_ID) return;
  // Ubuntu lets a namespace be made, and refuses only its use. Without `unshare` there is no status.
  if (!spawnSync('unshare', ['--user', '--map-root-user', 'true']).status) return;

  const quoted = `'${helper.replaceAll("'", "'\\''")}'`;
  const mend = `sudo sh -c 'chown root:root "$0" && chmod 4755 "$0"' ${quoted}`;
  const reason = 'On this system, Chromium’s sandbox needs its helper to belong to root.';
  if (isatty(0)) {
    console.error(`${reason} Running:\n\n  ${mend}\n`);
    if (spawnSync('sh', ['-c', mend], { stdio: 'inherit' }).status === 0) return;
  }
  throw new Error(`${reason} Run this, then try again:\n\n  ${mend}`);
}
