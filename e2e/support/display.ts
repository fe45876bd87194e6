import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect } from '@playwright/test';

async function firstLine(child: ChildProcess) {
  const [data] = await once(child.stdout as NodeJS.ReadableStream, 'data');
  return String(data).trim();
}

/** A virtual screen of our own, so that tests share no keyboard with each other or with the user. */
export async function startDisplay() {
  if (process.platform !== 'linux') return { env: {}, stop() {} };
  const server = spawn(
    'Xvfb',
    ['-displayfd', '1', '-screen', '0', '1440x900x24', '-nolisten', 'tcp', '-noreset'],
    {
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  );
  return { env: { DISPLAY: `:${await firstLine(server)}` }, stop: () => server.kill() };
}

/** A window manager, a tray and an unlocked keyring on the given display. */
export async function startDesktop(baseEnv: Record<string, string>) {
  const children: ChildProcess[] = [];
  const env = { ...baseEnv };
  const start = (program: string, ...args: string[]) => {
    const child = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
    children.push(child);
    return child;
  };
  const xdotool = (...args: string[]) =>
    execFileSync('xdotool', args, { env, encoding: 'utf8', stdio: 'pipe' }).trim();

  env.DBUS_SESSION_BUS_ADDRESS = await firstLine(
    start('dbus-daemon', '--session', '--nofork', '--print-address'),
  );
  const keyring = start('gnome-keyring-daemon', '--foreground', '--unlock', '--components=secrets');
  keyring.stdin?.end('password');
  await firstLine(keyring);
  start('openbox');
  await expect(() => xdotool('get_num_desktops')).toPass({ timeout: 15_000 });
  start(
    'trayer',
    '--edge',
    'top',
    '--align',
    'left',
    '--widthtype',
    'pixel',
    '--width',
    '60',
    '--height',
    '32',
  );
  await expect(() => xdotool('search', '--class', 'trayer')).toPass({ timeout: 15_000 });

  return {
    env: { DBUS_SESSION_BUS_ADDRESS: env.DBUS_SESSION_BUS_ADDRESS },
    xdotool,
    stop() {
      for (const child of children.reverse()) child.kill();
    },
  };
}
