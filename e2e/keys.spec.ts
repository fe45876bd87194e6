import { LLMock } from '@copilotkit/aimock';
import type { Page } from '@playwright/test';
import { call } from './faults/support';
import { ask, button } from './support/actions';
import { test as base, expect } from './support/fixtures';

const KEY = 'sk-planted-secret';

const test = base.extend<{ server: LLMock }>({
  async server({ user }, use) {
    const server = await LLMock.create({ host: '127.0.0.1', port: 0, auth: { apiKeys: [KEY] } });
    server.onMessage('Hello', { content: 'Hi.' });
    await use(server);
    await user.leave();
    await server.stop();
  },
});

async function addProvider(page: Page, server: LLMock) {
  const result = page.getByRole('dialog').getByRole('status');
  await button(page, 'Connect a provider').click();
  await page.getByLabel('Address').fill(`${server.url}/v1`);
  await page.getByLabel('API key').fill('wrong');
  await page.getByRole('button', { name: 'Test connection' }).click();
  await expect(result).toContainText('did not accept the key');
  await page.getByLabel('API key').fill(KEY);
  await page.getByRole('button', { name: 'Test connection' }).click();
  await expect(result).toContainText('Connected');
  await page.getByRole('button', { name: 'Save' }).click();
}

test('a key is encrypted by the system’s keyring, and works after a restart', async ({
  user,
  server,
  desktop: _,
}) => {
  const first = await user.launch('--password-store=gnome-libsecret');
  await addProvider(first.page, server);
  await expect(first.page.getByText('Key encrypted by your system')).toBeVisible();
  await first.app.close();

  const { app, page } = await user.launch('--password-store=gnome-libsecret');
  await ask(page, 'Hello', 'Hi.');
  await app.close();
  expect(user.filesHolding(KEY)).toEqual([]);
});

test('with no keyring a key works until quit, and is written only if the user asks', async ({
  user,
  server,
}) => {
  test.skip(process.platform !== 'linux', 'Other systems always have a keychain.');
  const { app, page } = await user.launch();
  await addProvider(page, server);
  await expect(page.getByText('kept only until you quit')).toBeVisible();
  await page.keyboard.press('Escape');
  await ask(page, 'Hello', 'Hi.');
  expect(user.filesHolding(KEY)).toEqual([]);

  // As if an earlier key had been encrypted by a keyring that is now locked.
  const [{ id }] = await call(page, 'providers.list');
  const file = user.write('backscroll/config/keys.json', { [`provider ${id} ${server.url}`]: 'bG9ja2Vk' });
  const choice = async (each: Page) => {
    await each.keyboard.press('ControlOrMeta+,');
    return each.getByRole('checkbox', { name: 'Keep this key on disk' });
  };
  await (await choice(page)).click();
  await expect(page.getByText('The key is saved unencrypted')).toBeVisible();
  await app.close();

  const again = await user.launch();
  await ask(again.page, 'Hello', 'Hi.');
  await (await choice(again.page)).click();
  await expect.poll(() => user.filesHolding(KEY)).toEqual([]);
  expect(user.filesHolding('bG9ja2Vk')).toEqual([file]);
});
