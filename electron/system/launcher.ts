// Other programs' settings name this script, which stays put when Backscroll is upgraded or moved.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { makeFolder, replaceFile } from './files';
import type { Home } from './home';
import { appFolder, isPackaged, ownCommand } from './install';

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
  const node = isPackaged ? '' : (process.env.BACKSCROLL_NODE ?? '');
  variables.push(['BACKSCROLL_NODE', node]);

  // The first that exists is run. An upgrade by npm can remove Electron, which the package's own command
  // fetches again, and an upgrade of Node can remove the Node that we were started by.
  const bin = join(appFolder, 'build/backscroll.js');
  const tried = isPackaged ? [] : [ownCommand(), ...(node ? [[node, bin]] : [])];
  const lastResort = isPackaged ? ownCommand() : ['node', bin];

  if (IS_WINDOWS) {
    const quoted = (text = ''): string => `"${text.replaceAll('%', '%%')}"`;
    const run = (words: string[]): string => `${words.map(quoted).join(' ')} %*`;
    const settings = variables.map(([name, value]) => `set ${quoted(`${name}=${value}`)}`);
    const attempts = tried.map((words) => `if exist ${quoted(words[0])} ${run(words)} & exit /b`);
    return ['@echo off', 'chcp 65001 >nul', 'setlocal', ...settings, ...attempts, run(lastResort), ''].join(
      '\r\n',
    );
  }
  const run = (words: string[]): string => `exec ${words.map(shellWord).join(' ')} "$@"`;
  const settings = variables.map(([name, value]) =>
    value ? `export ${name}=${shellWord(value)}` : `unset ${name}`,
  );
  const attempts = tried.map((words) => `[ -x ${shellWord(words[0] ?? '')} ] && ${run(words)}`);
  return ['#!/bin/sh', ...settings, ...attempts, run(lastResort), ''].join('\n');
}

/** One word of a POSIX shell's command, whatever it holds. */
export function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** PowerShell also ends a string at a curly quote. */
export function powerShellWord(text: string): string {
  return `'${text.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
}
