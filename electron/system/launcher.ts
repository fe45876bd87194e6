// Other programs' settings name this script, which stays put when Backscroll is upgraded or moved.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { makeFolder, replaceFile } from './files';
import type { Home } from './home';
import { appFolder, isPackaged, ownCommand } from './install';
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
  const variables = HOME_VARIABLES.map((name) => [name, process.env[name] ? resolve(process.env[name]) : '']);
  variables.push(['ELECTRON_RUN_AS_NODE', '1'], ['NODE_OPTIONS', '']);
  const usual = ownCommand();
  // An upgrade by npm removes Electron. The package's own command, which is slower, fetches it again.
  const node = process.env.BACKSCROLL_NODE ?? 'node';
  const spare = isPackaged ? undefined : [node, join(appFolder, 'build/backscroll.js')];
  if (spare) variables.push(['BACKSCROLL_NODE', node]);

  if (IS_WINDOWS) {
    const quoted = (text: string): string => `"${text.replaceAll('%', '%%')}"`;
    const run = (words: string[]): string => `${words.map(quoted).join(' ')} %*`;
    const settings = variables.map(([name, value]) => `set ${quoted(`${name}=${value}`)}`);
    const choice = spare
      ? [`if exist ${quoted(usual[0])} goto usual`, `${run(spare)} & exit /b`, ':usual']
      : [];
    return ['@echo off', 'chcp 65001 >nul', 'setlocal', ...settings, ...choice, run(usual), ''].join('\r\n');
  }
  const run = (words: string[]): string => `exec ${words.map(shellWord).join(' ')} "$@"`;
  const settings = variables.map(([name, value]) =>
    value ? `export ${name}=${shellWord(value)}` : `unset ${name}`,
  );
  const choice = spare ? [`[ -x ${shellWord(usual[0])} ] || ${run(spare)}`] : [];
  return ['#!/bin/sh', ...settings, ...choice, run(usual), ''].join('\n');
}
