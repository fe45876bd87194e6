import { execSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expectAccessible } from './support/accessibility';
import { answerPicker } from './support/app';
import { expect, test } from './support/fixtures';
import { bin, type User } from './support/user';

async function connect(user: User, command: string, args: string[], env = user.env) {
  const client = new Client({ name: 'codex-mcp-client', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, env, cwd: user.folder }));
  const text = async (name: string, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const [{ text = '' } = {}] = content as { text: string }[];
    if (isError) throw new Error(text);
    return text;
  };
  return {
    text,
    json: async (name: string, input = {}) => JSON.parse(await text(name, input)),
    tools: async () => (await client.listTools()).tools.map(({ name }) => name),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

const READING_TOOLS = ['search_history', 'recall', 'read_chat', 'read_working_context', 'resolve_skill'];

test('the MCP server reads without writing, follows the library, and sees what it saves', async ({
  user,
}) => {
  const id = await user.haveChat('Herbs', ['Where does basil grow?', 'In full sun.']);
  user.write('backscroll/library/memory/MEMORY.md', '- I garden.\n');
  const files = () => user.filesUnder(user.library).map((path) => [path, statSync(path).ctimeMs]);
  const before = files();
  await using server = await connect(user, process.execPath, [bin, 'mcp']);

  expect(await server.tools()).toEqual([...READING_TOOLS, 'save_session']);
  expect(await server.json('search_history', { query: 'basil' })).toMatchObject({ results: [{ id }] });
  expect((await server.json('read_chat', { id: id.slice(0, 8) })).messages[1].content).toBe('In full sun.');
  expect((await server.json('resolve_skill', { intent: 'save this session' })).matches[0].name).toBe(
    'save-session',
  );
  expect(await server.text('read_working_context')).toContain('I garden.');
  await expect(server.text('search_history', { query: 'a', since: 'soon' })).rejects.toThrow('not a time');
  expect(files()).toEqual(before);

  const saved = await server.json('save_session', { title: 'Pesto', summary: 'Chose walnuts.' });
  expect((await server.json('search_history', { query: 'walnuts' })).results).toMatchObject([
    { id: saved.id, agent: 'codex' },
  ]);
  await user.run(['capture', 'summary', '--project', 'Shop'], { input: '# Checkout\r\n\r\nIt works.' });
  const { stdout } = await user.run(['brief', '--compact']);
  expect(stdout).toMatch(/Session: Checkout.*It works.*Chose walnuts/s);
  expect(`${await server.text('read_working_context')}\n`).toBe(stdout);

  user.write('backscroll/library/chats/new.json', {
    title: 'Mint',
    history: [{ role: 'user', content: 'Hi' }],
  });
  await expect.poll(async () => (await server.json('search_history', { query: 'mint' })).total).toBe(1);
});

test('the server answers what it was asked and exits when its input closes', async ({ user }) => {
  const params = { name: 'save_session', arguments: { title: 'Last words', summary: 'Saved.' } };
  const input = `not JSON\n${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`;
  const { code, stdout } = await user.run(['mcp', '--project', 'Shop'], { input });
  expect([code, JSON.parse(stdout).id]).toEqual([0, 1]);
  expect(await user.run(['capture', 'summary'], { input: '{"title": "No summary"}' })).toMatchObject({
    code: 1,
  });
  expect(await user.json('list')).toMatchObject([{ title: 'Last words', project: 'Shop' }]);
});

test('Settings connects agents, briefs Claude Code and keeps a mirror', async ({ user }) => {
  test.skip(process.platform === 'win32', 'The hook is run through sh.');
  const id = await user.haveChat('Herbs', ['Basil?', 'Full sun.']);
  const summary = { title: 'Checkout', summary: 'It works.', project: 'shop' };
  await user.run(['capture', 'summary'], { input: JSON.stringify(summary) });
  const { app, page } = await user.launch();
  const aios = join(user.folder, 'aios');
  await answerPicker(app, aios);
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('tab', { name: 'Other agents' }).click();
  for (const name of ['Brief Claude Code', 'Teach Codex', 'Keep Markdown copies', 'Read only']) {
    await page.getByRole('checkbox', { name }).click();
    await expect(page.getByRole('checkbox', { name })).toBeChecked();
  }
  await page.getByLabel('It may see').selectOption('shop');
  await page.getByRole('combobox', { name: 'Agent', exact: true }).selectOption('Claude Desktop');
  const config = page.getByRole('region', { name: 'Claude Desktop' }).locator('pre');
  await expect(config).toContainText('shop');
  await expectAccessible(page);

  // An agent's environment knows nothing of Backscroll's home.
  const env = { HOME: user.folder, PATH: user.env.PATH ?? '' };
  const { command, args } = JSON.parse(await config.innerText()).mcpServers.backscroll;
  await using server = await connect(user, command, args, env);
  expect(await server.tools()).toEqual(READING_TOOLS);
  expect((await server.json('search_history', { query: '' })).results).toMatchObject([{ title: 'Checkout' }]);

  const read = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : '');
  const hook = JSON.parse(read(join(user.folder, '.claude/settings.json'))).hooks.SessionStart[0].hooks[0];
  const started = (cwd: string) => execSync(hook.command, { env, input: JSON.stringify({ cwd }) }).toString();
  expect(started('/code/shop')).toContain('It works.');
  expect(started('/code/other')).not.toContain('It works.');
  expect(read(join(user.folder, '.agents/skills/save-session/SKILL.md'))).toContain(
    `${command} capture summary`,
  );

  const listed = () => read(join(aios, 'memory/sessions/index.jsonl'));
  await expect.poll(listed).toContain('Herbs');
  await page.keyboard.press('Escape');
  await page
    .getByRole('navigation', { name: 'Chats' })
    .getByRole('button', { name: 'Checkout' })
    .click({ button: 'right' });
  await page.getByRole('menuitem', { name: /private/i }).click();
  await expect.poll(listed).not.toContain('Checkout');
  expect((await server.json('search_history', { query: '' })).total).toBe(0);

  await app.close();
  await user.json('delete', id);
  expect(user.filesUnder(aios).filter((path) => path.endsWith('.md'))).toEqual([]);
});
