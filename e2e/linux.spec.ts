import { execFile, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { claude, jsonl } from '../electron/formats/agents/test-support';
import { chatList } from './support/actions';
import { expect, test } from './support/fixtures';
import { checkout, type User } from './support/user';

test.skip(process.platform !== 'linux', 'These are the ways of Linux.');

function program(user: User, name: string, script: string) {
  const path = user.write(`bin/${name}`, `#!/bin/sh\n${script}\n`);
  chmodSync(path, 0o755);
  return path;
}

test('an ordinary user’s page runs in the sandbox', async ({ user }) => {
  test.skip(process.getuid?.() === 0, 'Root has no sandbox. `.ci/run` runs this as another user.');
  const { app } = await user.launch();
  const pid = await app.evaluate(({ webContents }) => webContents.getAllWebContents()[0].getOSProcessId());
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  expect(status).toMatch(/^Seccomp:\s+2$/m);
  expect(status).toMatch(/^NSpid:\s+\d+\s+\d+/m);
});

test('where namespaces are denied, set-up asks for sudo in a terminal, and otherwise prints the command', ({
  user,
}) => {
  const helper = user.write("Ann's apps/chrome-sandbox", '');
  const script = user.write(
    'start.mjs',
    `import { allowSandbox } from ${JSON.stringify(join(checkout, 'build/setup/linux.js'))};
    process.getuid = () => 1000;
    allowSandbox(${JSON.stringify(join(helper, '../electron'))});`,
  );
  const env = { ...user.env, PATH: `${join(user.folder, 'bin')}:${user.env.PATH}` };
  const start = (...command: string[]) => spawnSync(command[0], command.slice(1), { env, encoding: 'utf8' });
  const inTerminal = () => start('script', '-qec', `node ${script}`, '/dev/null');
  program(user, 'sudo', 'echo "sudo for $4"');

  program(user, 'unshare', 'exit 0');
  expect(inTerminal()).toMatchObject({ status: 0, stdout: '' });

  program(user, 'unshare', 'exit 1');
  expect(inTerminal()).toMatchObject({ status: 0, stdout: expect.stringContaining(`sudo for ${helper}`) });
  const { status, stdout, stderr } = start('node', script);
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(start('sh', '-c', String(stderr.match(/^ {2}sudo .*/m))).stdout).toBe(`sudo for ${helper}\n`);

  program(user, 'sudo', 'exit 1');
  expect(inTerminal().status).toBe(1);
});

test('Electron is downloaded through HTTPS_PROXY, and a failure gives its reason', async ({ user }) => {
  const app = join(user.folder, 'app');
  for (const path of ['build/setup', 'package.json', 'node_modules/electron'])
    cpSync(join(checkout, path), join(app, path), {
      recursive: true,
      filter: (each) => !/electron\/(dist|path\.txt)$/.test(each),
    });
  symlinkSync(join(checkout, 'node_modules'), join(user.folder, 'node_modules'));
  const asked: unknown[] = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    asked.push(url);
    socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  const address = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  program(user, 'micromamba', 'exit 1');
  const env = {
    ...user.env,
    PATH: join(user.folder, 'bin'),
    HTTPS_PROXY: `http://${address}`,
    ELECTRON_MIRROR: `https://${address}/`,
  };
  const install = `import('./build/setup/runtime.js').then((runtime) => runtime.installElectron())`;
  await expect(promisify(execFile)(process.execPath, ['-e', install], { cwd: app, env })).rejects.toThrow(
    /could not be downloaded\.\s+127\.0\.0\.1:\d+: Proxy response \(407\)/,
  );
  expect(asked).toContain(address);
  proxy.close();
});

test('with no inotify watches left, the app starts and follows chats, settings and agents', async ({
  user,
}) => {
  test.skip(process.getuid?.() !== 0, 'The limit is set in a namespace, where Chromium has no sandbox.');
  const session = (name: string, text: string) =>
    user.write(`.claude/projects/${name}/${name}.jsonl`, jsonl(claude.user(text), claude.reply('Done.')));
  session('a', 'Prune the medlar');
  await user.json('capture', 'enable', 'claude-code');
  user.electron = program(
    user,
    'electron',
    `exec unshare --user --map-root-user sh -c 'echo 0 >/proc/sys/user/max_inotify_watches && exec "$0" "$@"' '${user.electron}' "$@"`,
  );
  const { app, page } = await user.launch();
  const watching = app.evaluate(() => void process.getBuiltinModule('node:fs').watch('.'));
  await expect(watching).rejects.toThrow('ENOSPC');
  await expect(chatList(page)).toContainText('Prune the medlar');

  await user.haveChat('Fruit', ['Quinces?', 'A sheltered wall.']);
  await expect(chatList(page)).toContainText('Fruit');
  user.write('backscroll/config/settings.json', { theme: 'dark' });
  await expect.poll(() => app.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe('dark');
  session('b', 'Graft the pear');
  await expect(chatList(page)).toContainText('Graft the pear');
});

test('on Wayland the app installs the entry that it is known by, and Copy Link copies', async ({ user }) => {
  await user.haveChat('Fruit', ['Quinces?', 'See [the guide](https://example.com/quince).']);
  user.env.XDG_SESSION_TYPE = 'wayland';
  user.electronArgs.push('--ozone-platform=x11');
  const { app, page } = await user.launch('--chat=Fruit');
  const name = await app.evaluate(() => process.env.CHROME_DESKTOP);
  expect(name).toMatch(/^\w+\.\w+\.\w+\.desktop$/);
  expect(readFileSync(join(user.folder, '.local/share/applications', name), 'utf8')).toContain(
    `Exec="${user.electron}"`,
  );

  await app.evaluate(({ Menu }) => {
    Menu.prototype.popup = function () {
      this.items.find(({ label }) => label === 'Copy Lin&k')?.click();
    };
  });
  await expect(async () => {
    await page.getByRole('link', { name: 'the guide' }).click({ button: 'right' });
    expect(await app.evaluate(({ clipboard }) => clipboard.readText())).toBe('https://example.com/quince');
  }).toPass({ timeout: 15_000 });
});
