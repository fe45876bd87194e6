// The makers' own agents, against a stand-in model. `npm run test:agents` installs them and cuts off the network.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { test as base, expect } from '@playwright/test';
import { AGENTS } from '../../electron/formats/agents/agent-list';
import { User } from '../support/user';
import { AFTER, BEFORE, COMMAND, LIVE_AGENTS } from './agents';
import { StandIn, type ToolCall } from './stand-in';

const test = base.extend<{ user: User }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  async user({}, use) {
    expect(Object.keys(networkInterfaces()), 'Run these with npm run test:agents').toEqual(['lo']);
    const user = new User();
    await use(user);
    await user.leave();
  },
});

const patiently = { timeout: 60_000 };

function outputOf(child: ChildProcess) {
  const chunks: Buffer[] = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => chunks.push(chunk));
  return () => stripVTControlCharacters(Buffer.concat(chunks).toString());
}

/** Once the screen shows the earlier reply. */
async function typeInto(screen: ChildProcess, prompt: string) {
  const shown = outputOf(screen);
  await expect.poll(shown, patiently).toMatch(/It ?is ?blue/);
  screen.stdin.write(prompt);
  await expect.poll(shown, patiently).toContain(prompt.split(' ').at(-1));
  screen.stdin.write('\r');
}

/** Sets a tool up in the user's home, with a project to work in, and turns its capture on. */
async function setUp(user: User, model: StandIn, tool: string) {
  const agent = LIVE_AGENTS[tool];
  const address = await model.listen();
  const file = user.write('shop/notes.txt', `${BEFORE}\n`);
  for (const [path, content] of Object.entries(agent.files?.(address) ?? {})) user.write(path, content);
  const env = {
    HOME: user.folder,
    TMPDIR: dirname(user.write('tmp/empty', '')),
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    SHELL: '/bin/bash',
    DO_NOT_TRACK: '1',
    ...agent.env(address),
  };
  const start = (command: string, prompt = '') =>
    spawn('sh', ['-c', command, 'sh', prompt], { env, cwd: dirname(file) });
  async function run(command: string, prompt = '') {
    const child = start(command, prompt);
    const output = outputOf(child);
    child.stdin.end();
    const [code] = await once(child, 'exit');
    expect(code, output()).toBe(0);
  }
  await run(`git init -q && ${agent.setUp?.(address) ?? 'true'}`);
  await user.json('capture', 'enable', tool, '--keep', 'details');
  return { file, start, run };
}

/** Read from the library's files, since no command should have a hand in what a hook saves. */
const savedChats = (user: User, tool: string) =>
  user
    .filesUnder(join(user.library, 'chats'))
    .filter((path) => path.endsWith('.json'))
    .map((path) => JSON.parse(readFileSync(path, 'utf8')))
    .filter(({ agent }) => agent === tool)
    .sort((a, b) => a.history.length - b.history.length);

const lastSaid = (user: User, tool: string) => () =>
  savedChats(user, tool)
    .at(-1)
    ?.history.map(({ content }) => content);

for (const [tool, agent] of Object.entries(LIVE_AGENTS)) {
  test(`${tool} edits, runs a command, is resumed and searches our history, and all is saved`, async ({
    user,
  }) => {
    using model = new StandIn();
    const { file, start, run } = await setUp(user, model, tool);
    const { hooks, connect, resume } = AGENTS[tool];
    const said: string[] = [];
    async function ask(command: string, prompt: string, calls: ToolCall[], answer: string) {
      const steps = [...calls.map((call, at) => ({ text: `Step ${at + 1}.`, call })), { text: answer }];
      model.script(prompt, steps);
      said.push(prompt, steps.map(({ text }) => text).join('\n\n'));
      const screen = agent.resumesOnScreen && command !== agent.ask ? start(command) : undefined;
      await (screen ? typeInto(screen, prompt) : run(command, prompt));
      await expect(async () => {
        if (!hooks) await user.json('capture', 'run');
        expect(lastSaid(user, tool)()).toEqual(said);
      }).toPass(patiently);
      screen?.kill();
    }

    await ask(agent.ask, 'Make it blue, and count', agent.work(file), 'It is blue.');
    expect(readFileSync(file, 'utf8')).toBe(`${AFTER}\n`);
    const [chat] = savedChats(user, tool);
    expect(chat).toMatchObject({ project: 'shop', history: [{}, { usage: { input: expect.any(Number) } }] });
    expect(chat.history[1].actions.slice(-2)).toMatchObject([
      { kind: 'edit', target: 'notes.txt', diff: expect.stringContaining(`-${BEFORE}\n+${AFTER}`) },
      { kind: 'run', target: COMMAND, output: expect.stringContaining('42 answers') },
    ]);

    await user.haveChat('Coast', ['Does a puffin keep the lighthouse?', 'Yes.']);
    // Only tools with hooks have made the launcher so far.
    await user.json('capture', 'enable', 'claude-code', '--keep', 'details');
    const quoted = (...words: string[]) => words.join(' ');
    const way = connect?.({
      command: join(user.home, 'state/bin/backscroll'),
      args: ['mcp', '--read-only'],
      quoted,
    });
    if (way?.file) appendFileSync(way.file.replace('~', user.folder), way.line);
    else if (way) await run(way.line);
    await ask(
      agent.resume(resume(chat.source_id)),
      'Look in my history',
      agent.search ?? [],
      'I have looked.',
    );
    expect(model.requests.some((body) => body.includes('puffin'))).toBe(Boolean(way));
    // Continue goes on from a copy.
    expect(savedChats(user, tool)).toHaveLength(tool === 'continue' ? 2 : 1);
  });
}

test('a Claude Code session that is interrupted is saved', async ({ user }) => {
  using model = new StandIn();
  const { start } = await setUp(user, model, 'claude-code');
  model.script('Write at length', [{ text: 'It begins', hangs: true }]);
  const claude = start(
    'claude -p --verbose --input-format stream-json --output-format stream-json --include-partial-messages',
  );
  const send = (line: object) => claude.stdin.write(`${JSON.stringify(line)}\n`);
  const output = outputOf(claude);
  send({ type: 'user', message: { role: 'user', content: 'Write at length' } });
  await expect.poll(output, patiently).toContain('It begins');
  send({ type: 'control_request', request_id: 'stop', request: { subtype: 'interrupt' } });
  claude.stdin.end();
  await expect.poll(lastSaid(user, 'claude-code'), patiently).toEqual(['Write at length', 'It begins']);
});
