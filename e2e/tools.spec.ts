import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Page } from '@playwright/test';
import { startGuardedServer } from '../electron/features/chat/tool-servers/test-support';
import { expectAccessible } from './support/accessibility';
import { button, composer, openSettings, send, transcript } from './support/actions';
import { isRunning, pageOf } from './support/app';
import { expect, test } from './support/fixtures';
import { bin, checkout } from './support/user';

const EVERYTHING = join(checkout, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');
const UNRULY = join(checkout, 'electron/features/chat/tool-servers/unruly-server.js');

const approval = (page: Page) => page.getByRole('region', { name: 'Approval' });

/** The model answers a prompt with a call, and the call's result with a reply. */
function script(model, prompt: string, name: string, input: object, reply: string) {
  model.on(
    { userMessage: prompt, predicate: ({ messages }) => messages.at(-1).role === 'tool' },
    { content: reply },
  );
  model.on({ userMessage: prompt }, { toolCalls: [{ name, arguments: JSON.stringify(input) }] });
}

test('servers are added, chosen and approved; a kill leaves a valid chat and no process', async ({
  user,
  model,
}) => {
  test.skip(process.platform === 'win32', 'It needs a login shell.');
  // Only the user's shell knows this command, and the server is its child.
  chmodSync(user.write('bin/my-node', `#!/bin/sh\n"${process.execPath}" "$@"\nexit\n`), 0o755);
  for (const profile of ['.profile', '.zprofile']) user.write(profile, 'export PATH="$HOME/bin:$PATH"\n');
  script(model, 'Add up', 'get-sum', { a: 2, b: 3 }, 'It is five.');
  script(model, 'Which process', 'pid', {}, 'That one.');
  const { app, page } = await user.launch();

  await page.getByRole('button', { name: 'Tools' }).click();
  await page.getByRole('button', { name: 'Add an MCP server' }).click();
  const settings = page.getByRole('dialog', { name: 'Settings' });
  await settings.getByRole('button', { name: 'Paste JSON' }).click();
  const everything = { command: 'my-node', args: [EVERYTHING] };
  await settings.getByLabel('Servers as JSON').fill(JSON.stringify({ mcpServers: { everything } }));
  await settings.getByRole('button', { name: 'Save and start' }).click();
  await settings.getByRole('button', { name: 'Add a server' }).click();
  await settings.getByLabel('Name').fill('unruly');
  await settings.getByLabel('Command or address').fill(`my-node "${UNRULY}"`);
  await settings.getByLabel('Environment variables').fill('API_TOKEN=planted-token');
  await settings.getByRole('button', { name: 'Save and start' }).click();
  await expect(settings.getByText(/^Running, with/)).toHaveCount(2, { timeout: 30_000 });
  await settings.getByText('Log', { exact: true }).nth(1).click();
  await expect(settings.getByRole('region', { name: 'Log of unruly' })).toHaveText(
    'Signing in with [secret]',
  );
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await page.getByRole('button', { name: 'Tools' }).click();
  for (const name of ['everything', 'unruly']) await page.getByRole('checkbox', { name }).check();
  await page.keyboard.press('Escape');
  await send(page, 'Which process');
  await approval(page).getByRole('button', { name: 'Always allow' }).click();
  await expect(transcript(page)).toContainText('That one.');
  await expect(button(page, 'Send')).toBeVisible();
  await send(page, 'Add up');
  await expect(approval(page)).toContainText('a2b3');
  await expectAccessible(page);

  const [{ id }] = await user.json('list');
  const pid = Number((await user.json('show', id)).history[2].content);
  expect(isRunning(pid)).toBe(true);
  await user.kill(app);
  await expect.poll(() => isRunning(pid), { timeout: 15_000 }).toBe(false);
  expect(user.filesHolding('planted-token')).toEqual([]);

  const { page: again } = await user.launch('--session', id);
  await expect(transcript(again)).toContainText('No result from get-sum');
  // No server has started yet, and their tools count all the same.
  await button(again, 'Inspect').click();
  await expect(again.getByRole('dialog')).toContainText('get-sum');
  await expect(again.getByRole('dialog')).not.toContainText('not counted');
  await again.keyboard.press('Escape');
  const unanswered = transcript(again).getByRole('article').filter({ hasText: 'No result from get-sum' });
  await button(unanswered, 'Answer again').click();
  await approval(again).getByRole('button', { name: 'Allow once' }).click({ timeout: 30_000 });
  await expect(transcript(again)).toContainText('It is five.');
  await expect
    .poll(async () => (await user.json('show', id)).history.slice(-3))
    .toMatchObject([
      { role: 'assistant', tool_calls: [{ name: 'get-sum', arguments: '{"a":2,"b":3}' }] },
      { role: 'tool', name: 'get-sum', content: 'The sum of 2 and 3 is 5.' },
      { content: 'It is five.' },
    ]);
});

test('in quick-ask a note can be undone, and a past chat is searched once allowed and opens from its link', async ({
  user,
  model,
}) => {
  await user.haveChat('Orchard', ['Which tree?', 'Plant a medlar.']);
  script(model, 'I am vegan', 'remember', { fact: 'The user is vegan.' }, 'Good to know.');
  script(model, 'Which was it', 'recall', { question: 'medlar' }, 'A medlar.');
  const { app } = await user.launch('--quick-ask');
  const quick = await pageOf(app, 'quick-ask');

  await send(quick, 'I am vegan');
  await expect(transcript(quick)).toContainText('Good to know.');
  const logs = () => user.filesHolding('The user is vegan.').filter((path) => path.endsWith('.md'));
  expect(logs()).toHaveLength(1);
  await quick.getByRole('button', { name: 'Undo noting' }).click();
  await expect.poll(logs).toEqual([]);

  await send(quick, 'Which was it');
  await expect(approval(quick)).toContainText('Search your chats for medlar?');
  await expect(approval(quick)).not.toContainText('{');
  await quick.getByRole('button', { name: 'Waiting for you' }).press('Enter');
  await expect(approval(quick)).toBeFocused();
  expect(JSON.stringify(model.getRequests())).not.toContain('Plant a medlar');
  await approval(quick).getByRole('button', { name: 'Allow once' }).press('Enter');
  await expect(composer(quick)).toBeFocused();
  await expect(transcript(quick)).toContainText('A medlar.');
  expect(JSON.stringify(model.getRequests())).toContain('Plant a medlar');
  await button(quick, 'Searched your chats for medlar: 1 found').click();
  await quick.getByRole('list', { name: 'Sources' }).getByRole('button', { name: 'Orchard' }).click();
  await expect(transcript(quick).locator('[aria-current=location]')).toContainText('Plant a medlar.');
});

test('a remote server is signed in to with one click, and no file holds its token', async ({ user }) => {
  const remote = await startGuardedServer();
  const { app, page } = await user.launch();
  await app.evaluate(({ shell }) => {
    shell.openExternal = async (url) => void (await fetch(url));
  });
  await openSettings(page, 'Tools');
  await button(page, 'Add a server').click();
  await page.getByLabel('Name').fill('tracker');
  await page.getByLabel('Command or address').fill(remote.url);
  await button(page, 'Save and start').click();
  await expect(page.getByText('The server asks you to sign in.')).toBeVisible();
  await expectAccessible(page);
  await button(page, 'Sign in').press('Enter');
  await expect(page.getByText('Running, with 2 tools')).toBeVisible();
  expect(user.filesHolding('granted-')).toEqual([]);
  await button(page, 'Sign out').press('Enter');
  await expect(button(page, 'Sign in')).toBeFocused();
  remote.close();
});

test('Backscroll’s own server speaks the current revision, and knows who saved a session', async ({
  user,
}) => {
  const client = new Client(
    { name: 'claude-ai', version: '1' },
    { versionNegotiation: { mode: { pin: '2026-07-28' } } },
  );
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [bin, 'mcp'], env: user.env }),
  );
  await client.callTool({ name: 'save_session', arguments: { title: 'Pesto', summary: 'Chose walnuts.' } });
  await client.close();
  expect(await user.json('list')).toMatchObject([{ title: 'Pesto', agent: 'claude' }]);
});
