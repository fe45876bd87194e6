// Other programs' settings name this script, which stays put when Backscroll is upgraded or moved.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { makeFolder, replaceFile } from './files';
import type { Home } from './home';
import { shellWord } from './shell';

const IS_WINDOWS = process.platform === 'win32';
/** What decides the home. The program that runs the launcher may have other values. */
const HOME_VARIABLES = [
  'BACKSCROLL_HOME',
  'XDG_DATA_HOME',
  'XDG_CONFIG_HOME',
  'XDG_STATE_HOME',
  'XDG_CACHE_HOME',
];

export function launcherPath(home: Home): string {
  return join(home.state, 'bin', IS_WINDOWS ? 'backscroll.cmd' : 'backscroll');
}

/** How to start the `backscroll` command without a shell. */
export function launcherCommand(home: Home, args: string[]): { command: string; args: string[] } {
  return IS_WINDOWS
    ? { command: 'cmd.exe', args: ['/d', '/c', 'call', launcherPath(home), ...args] }
    : { command: launcherPath(home), args };
}

/** Makes the launcher run this copy of Backscroll, on this home. */
export async function installLauncher(home: Home): Promise<void> {
  const path = launcherPath(home);
  const script = launcherScript();
  if (existsSync(path) && readFileSync(path, 'utf8') === script) return;
  await makeFolder(dirname(path));
  await replaceFile(path, script, undefined, 0o700);
}

/** Does nothing until something has needed a launcher. */
export async function refreshLauncher(home: Home): Promise<void> {
  if (existsSync(launcherPath(home))) await installLauncher(home);
}

function launcherScript(): string {
  // The build puts every chunk in one folder.
  const program = [process.execPath, join(dirname(fileURLToPath(import.meta.url)), 'cli.js')];
  const variables = HOME_VARIABLES.map((name) => [name, process.env[name] ? resolve(process.env[name]) : '']);
  variables.push(['ELECTRON_RUN_AS_NODE', '1'], ['NODE_OPTIONS', '']);
  if (IS_WINDOWS) {
    const quoted = (text: string): string => `"${text.replaceAll('%', '%%')}"`;
    const settings = variables.map(([name, value]) => `set ${quoted(`${name}=${value}`)}`);
    const run = `${program.map(quoted).join(' ')} %*`;
    return ['@echo off', 'chcp 65001 >nul', 'setlocal', ...settings, run, ''].join('\r\n');
  }
  const settings = variables.map(([name, value]) =>
    value ? `export ${name}=${shellWord(value)}` : `unset ${name}`,
  );
  return ['#!/bin/sh', ...settings, `exec ${program.map(shellWord).join(' ')} "$@"`, ''].join('\n');
}
