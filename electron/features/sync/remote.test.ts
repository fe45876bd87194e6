import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join, resolve } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { scratchLibrary } from '../../store/test-support';
import { runGit } from './git';
import { parseRemote, publicAddress } from './remote';
import { syncStatus } from './settings';
import { setRemote, sync } from './sync';
import { git, scratchFolder } from './test-support';

afterEach(() => vi.unstubAllEnvs());

const SIGNED_IN = `Basic ${btoa('me:letmein')}`;

/** Serves an empty repository on loopback. `state.strangers` is the status for those who are not signed in. */
async function host(strangers) {
  const folder = scratchFolder();
  git(folder, 'init', '--bare');
  git(folder, 'update-server-info');
  const state = { strangers };
  const server = createServer(({ url, headers }, response) => {
    const path = join(folder, url.split('?')[0]);
    const status = headers.authorization === SIGNED_IN ? 200 : state.strangers;
    if (status === 'silence') return;
    if (status !== 200) response.writeHead(status, { 'WWW-Authenticate': 'Basic' }).end();
    else if (existsSync(path)) response.end(readFileSync(path));
    else response.writeHead(404).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { state, url: `http://127.0.0.1:${server.address().port}/` };
}

test('a remote that anyone can read is refused, even when it only became so later', async () => {
  const { library } = await scratchLibrary();
  const { state, url } = await host(200);
  const address = url.replace('//', '//me:letmein@');
  await expect(setRemote(library, address)).rejects.toThrow(`Anyone can read ${url}`);
  expect(syncStatus(library.home).remote).toBeNull();
  state.strangers = 401;
  await setRemote(library, address);
  expect((await sync(library)).error).toBeUndefined();
  state.strangers = 500;
  expect((await sync(library)).error).toMatch(/^Could not check that the remote is private/);
  state.strangers = 200;
  expect((await sync(library)).error).toMatch(/^Anyone can read/);
  expect(JSON.stringify(syncStatus(library.home))).not.toContain('letmein');
});

test('the user’s credentials reach a private remote without making it look public', async () => {
  const { library, write } = await scratchLibrary();
  const { url } = await host(401);
  await setRemote(library, url);
  expect((await sync(library)).error).toMatch(/^git could not sign in without asking/);
  const config = `[http "${url}"]\nextraHeader=Authorization: ${SIGNED_IN}\n`;
  vi.stubEnv('GIT_CONFIG_GLOBAL', write('gitconfig', config));
  expect((await sync(library)).error).toBeUndefined();
});

test('a remote that never answers is given up on', async () => {
  const { url } = await host('silence');
  await expect(runGit(scratchFolder(), ['ls-remote', url], { patienceMs: 200 })).rejects.toThrow(
    'stopped answering',
  );
});

test('an SSH remote is looked for on the web, behind any alias', async ({ skip }) => {
  skip(process.platform === 'win32', 'The stand-in for ssh is a shell script.');
  const bin = scratchFolder();
  writeFileSync(
    join(bin, 'ssh'),
    '#!/bin/sh\n[ "$3" = work ] && echo hostname github.com || echo hostname $3\n',
  );
  chmodSync(join(bin, 'ssh'), 0o755);
  vi.stubEnv('PATH', bin + delimiter + process.env.PATH);
  expect(
    await Promise.all(['git@work:me/c.git', 'ssh://me@nas.test:2222/srv/c', '/a:b'].map(publicAddress)),
  ).toEqual([
    { url: 'https://github.com/me/c.git', mustAnswer: true },
    { url: 'https://nas.test/srv/c', mustAnswer: false },
    undefined,
  ]);
});

test.each([
  '',
  '--upload-pack=x',
  'ext::sh -c x',
  'ssh://-oProxyCommand=x/y',
  'me@-x:y',
  'git://h/r',
  'ftp://h/r',
  'a\nb',
])('%j is no remote', (address) =>
  expect(() => parseRemote(address, '/home')).toThrow(/not a git remote|Anyone can read/),
);

test('a folder is remembered by its full path', () =>
  expect(parseRemote(' ../chats.git ', '/home/me')).toBe(resolve('/home/chats.git')));
