import { expect, onTestFinished, test, vi } from 'vitest';
import { toolsOver } from '../tools/test-support';
import { startGuardedServer } from './test-support';

async function setUp() {
  const remote = await startGuardedServer();
  onTestFinished(remote.close);
  const { servers, settings, secrets } = toolsOver();
  const status = () => servers.list()[0];
  const reaches = (wanted) => vi.waitFor(() => expect(status()).toMatchObject(wanted), 10_000);
  servers.add([{ name: 'mine', place: { url: remote.url }, secrets: { 'X-Team': 'only-for-mcp' } }]);
  await reaches({ state: 'failed', signIn: 'needed' });
  const browser = vi.fn((page) => void fetch(page));
  async function signIn() {
    servers.signIn('mine', browser);
    await reaches({ state: 'running', signIn: 'done' });
  }
  async function call(name = 'whoami') {
    const signal = new AbortController().signal;
    const { tools, problems } = await servers.offer(['mine'], signal);
    return problems[0] ?? (await tools.find((tool) => tool.name === name).run({}, { signal })).content;
  }
  return { remote, servers, settings, secrets, status, reaches, browser, signIn, call };
}

test('sign-in waits for a click, lasts through a restart and a renewal, and only the keychain has its tokens', async () => {
  const { remote, servers, settings, secrets, browser, signIn, call, reaches } = await setUp();
  expect(await call()).toContain('asks you to sign in');
  expect(new Set(remote.requests.map(({ path }) => path))).toEqual(new Set(['/mcp']));

  servers.signIn('mine', browser);
  await signIn();
  expect(await call()).toBe('modern, with [secret]');
  servers.save({ name: 'mine', place: { url: remote.url }, secrets: { 'X-Team': null } });
  await reaches({ state: 'running' });
  remote.accessTokens.clear();
  expect(await Promise.all([call(), call(), call()])).toEqual(Array(3).fill('modern, with [secret]'));
  expect(browser).toHaveBeenCalledOnce();

  expect([...secrets.values()].join()).toContain([...remote.accessTokens.keys()][0]);
  expect(JSON.stringify([settings.current, servers.list(), servers.log('mine')])).not.toContain('granted-');
  expect(remote.requests.filter(({ path, headers }) => path !== '/mcp' && headers['x-team'])).toEqual([]);

  servers.signOut('mine');
  expect([...secrets.values()].join()).not.toContain('granted-');
  await signIn();
  expect(browser).toHaveBeenCalledTimes(2);
});

test('a grant that was revoked, or is too narrow, asks for a new sign-in', async () => {
  const { remote, servers, secrets, signIn, call, status } = await setUp();
  await signIn();
  remote.accessTokens.clear();
  remote.refreshTokens.clear();
  await expect(call()).rejects.toThrow('asks you to sign in');
  expect(status().signIn).toBe('needed');

  await signIn();
  await expect(call('write')).rejects.toThrow('asks you to sign in');
  await signIn();
  expect(await call('write')).toBe('Written.');

  servers.save({ name: 'mine', place: { url: `${remote.url}/other` }, secrets: {} });
  expect(secrets.size).toBe(0);
});

test('a sign-in ignores an answer to another, and one that is declined or stopped keeps nothing', async () => {
  const { servers, secrets, reaches } = await setUp();
  async function begin() {
    const { searchParams } = new URL(await new Promise((open) => servers.signIn('mine', open)));
    return { back: searchParams.get('redirect_uri'), state: searchParams.get('state') };
  }
  const { back, state } = await begin();
  expect((await fetch(`${back}?code=a&state=another`)).status).toBe(404);
  await reaches({ signIn: 'waiting' });
  await fetch(`${back}?error=access_denied&state=${state}`);
  await reaches({ signIn: 'needed', problem: expect.stringContaining('not granted') });

  await begin();
  servers.stop('mine');
  await reaches({ state: 'idle', signIn: 'needed' });
  expect([...secrets.keys()].join()).not.toContain('sign-in');
});
