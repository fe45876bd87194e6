import { appendFileSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { isRecord } from '#shared/base/json';
import { editorFolder } from '../../formats/agents/agent-format';
import { AGENTS } from '../../formats/agents/agent-list';
import {
  COMMAND,
  FILES,
  OPENCODE_DATABASE,
  OUTPUT,
  openCodeDatabase,
  openCodeExport,
  putInOpenCode,
  store,
} from '../../formats/agents/made-up/test-support';
import { fakeKey, jsonl } from '../../formats/agents/test-support';
import { zipOf } from '../../formats/test-support';
import { importPaths } from '../import/import-paths';
import { Follower } from './follow';
import { capturePass } from './pass';
import { resumption } from './resume';
import { captureStatus } from './status';
import { enableCapture, leaveOut } from './switches';
import { goingTo, scratchMachine } from './test-support';

async function machineWith(tool) {
  const machine = await scratchMachine();
  const { library, folder } = machine;
  await enableCapture(library, tool);
  return {
    ...machine,
    has(id, prompts, project = 'shop') {
      const cwd = join(folder, project);
      mkdirSync(cwd, { recursive: true });
      store(machine, tool, { id, cwd, prompts });
    },
    pass: () => capturePass(library),
    status: async () => (await captureStatus(library)).find((each) => each.tool === tool),
  };
}

const exchanges = (...prompts) => prompts.flatMap((prompt) => [prompt, `Re ${prompt}`]);

describe.each(['opencode', ...Object.keys(FILES)])('%s', (tool) => {
  test('is saved as it grows, keeps what the tool erases, and is the same chat when imported', async () => {
    const { library, folder, has, pass, texts, chats } = await machineWith(tool);
    has('one', [`Use ${fakeKey()}`]);
    expect(await pass()).toMatchObject({ added: 1, failed: [] });
    has('one', [`Use ${fakeKey()}`, 'Add fsih']);
    expect(await pass()).toMatchObject({ updated: 1, failed: [] });
    expect(await pass()).toMatchObject({ updated: 0, unchanged: 1 });
    has('one', [`Use ${fakeKey()}`, 'Add a fish']);
    await pass();
    expect(await texts()).toEqual([exchanges('Use [redacted]', 'Add a fish')]);
    const [chat] = await chats();
    expect(chat).toMatchObject({
      agent: tool,
      project: 'shop',
      title: 'Use [redacted]',
      messages: { length: 6 },
    });
    expect(JSON.stringify(chat)).not.toMatch(new RegExp(`${OUTPUT}|${COMMAND}|THEIR KEY`));
    expect((await resumption(library, chat.id)).resumeCommand).toBe(
      `${goingTo(join(folder, 'shop'))} ${AGENTS[tool].resume('one')}`,
    );

    const { report } = await importPaths(library, [AGENTS[tool].defaultRoot()], { keep: 'details' });
    expect(report).toMatchObject({ added: 0, updated: 1, failed: [] });
    const [{ messages }] = await chats();
    // Cursor keeps no results.
    const result = tool === 'cursor' ? {} : { status: 'failed', output: OUTPUT };
    expect(messages).toHaveLength(6);
    expect(messages[1].actions).toMatchObject([{ kind: 'run', target: COMMAND, at: 0, ...result }]);
  });

  test('leaves out a private session, even once it is rewound, and a folder that is left out', async () => {
    const { library, folder, has, pass, status, texts } = await machineWith(tool);
    has('quiet', ['Private chat about pay']);
    has('client', ['Payroll'], 'client/api');
    has('other', ['Wanted'], 'client-two');
    await leaveOut(library, [join(folder, 'client')], true);
    const listed = (await status()).folders.map(({ path, leftOutBy }) => [
      relative(folder, path).replaceAll(sep, '/'),
      Boolean(leftOutBy),
    ]);
    expect(listed.sort()).toEqual([
      ['client-two', false],
      ['client/api', true],
      ['shop', false],
    ]);
    await pass();
    has('quiet', ['More on that']);
    await pass();
    expect(await texts()).toEqual([exchanges('Wanted')]);
    await leaveOut(library, [join(folder, 'client')], false);
    expect(await pass()).toMatchObject({ added: 1 });
  });
});

test('OpenCode’s database is followed while it is open, session by session, and never written to', async () => {
  const { library, folder, has, pass, texts } = await machineWith('opencode');
  const path = join(folder, OPENCODE_DATABASE);
  has('one', ['First']);
  const before = readFileSync(path);
  await pass();
  expect(readdirSync(dirname(path))).toEqual(['opencode.db']);
  expect(readFileSync(path).equals(before)).toBe(true);

  using database = openCodeDatabase(folder);
  const onPass = vi.fn();
  const follower = new Follower(library, 'opencode', dirname(path), onPass);
  onTestFinished(() => follower.stop());
  await vi.waitFor(() => expect(onPass).toHaveBeenCalled(), { timeout: 50_000 });
  putInOpenCode(database, { id: 'sub', parent: 'one', cwd: '/shop', prompts: ['Count'] });
  putInOpenCode(database, { id: 'two', cwd: '/shop', prompts: ['Second'] });
  await expect
    .poll(async () => (await texts()).sort(), { timeout: 50_000 })
    .toEqual([exchanges('First'), exchanges('Second')]);
});

test('a database that is damaged, or in an archive, is refused with the cause', async () => {
  const { folder, has, pass, write, importing } = await machineWith('opencode');
  has('one', ['First']);
  const bytes = readFileSync(join(folder, OPENCODE_DATABASE));
  const { failed } = await importing(await zipOf({ 'opencode.db': bytes }), 'a.zip');
  expect(failed).toMatchObject([{ reason: expect.stringContaining('Unpack') }]);
  write(OPENCODE_DATABASE, bytes.subarray(0, 5000));
  expect((await pass()).failed).toMatchObject([
    { reason: expect.stringContaining('database could not be read') },
  ]);
});

test('what follows Continue’s summary goes on from what was saved, and is private if nothing was', async () => {
  const { has, pass, write, chats, texts } = await machineWith('continue');
  const compact = (id, summary, prompts) => {
    const [[path, session]] = Object.entries(FILES.continue({ id, cwd: '/shop', prompts }));
    session.history.unshift({
      message: { role: 'assistant', content: summary },
      conversationSummary: summary,
    });
    write(path, session);
    return pass();
  };
  has('one', ['Soup']);
  has('quiet', ['private chat']);
  await pass();
  await compact('quiet', 'Pay', ['More']);
  await compact('one', 'A menu', []);
  await compact('one', 'A menu', ['Go on']);
  await compact('one', 'A menu', ['Go on', 'Fish']);
  await compact('one', 'A longer menu', ['Go on']);
  expect(await texts()).toEqual([exchanges('Soup', 'Go on', 'Fish', 'Go on')]);
  await compact('unseen', 'Anything', ['Next']);
  await compact('unseen', 'Anything', ['Next', 'Last']);
  expect((await chats()).map((chat) => [chat.source_id, chat.private]).sort()).toEqual([
    ['one', undefined],
    ['unseen', true],
  ]);
});

test('pi’s tree is followed back to an earlier branch, across lines that are not read again', async () => {
  const { write, pass, texts, chats } = await machineWith('pi');
  const [[name, lines]] = Object.entries(FILES.pi({ id: 'one', cwd: '/shop', prompts: ['A', 'B'] }));
  const path = write(name, jsonl(...lines));
  const says = (id, parentId, role = 'user') => {
    appendFileSync(path, jsonl({ type: 'message', id, parentId, message: { role, content: id } }));
    return pass();
  };
  await says('Instead', '01-3');
  await says('Yes', 'Instead', 'assistant');
  expect(await texts()).toEqual([[...exchanges('A'), 'Instead', 'Yes']]);
  await says('Back', '11-3');
  expect(await texts()).toEqual([[...exchanges('A', 'B'), 'Back']]);
  await says('private chat', null);
  expect((await chats())[0]).toMatchObject({ private: true, messages: { length: 7 } });
});

test('Copilot’s title is taken from beside its log, unless it cuts a secret in half', async () => {
  const { has, write, pass, rows } = await machineWith('copilot-cli');
  const titled = async (name) => {
    write('.copilot/session-state/one/workspace.yaml', `name: ${name}\n`);
    await pass();
    return rows()[0].title;
  };
  has('one', [`Use ${fakeKey()}`]);
  expect(await titled(`Use ${fakeKey().slice(0, 18)}...`)).toBe('Use [redacted]');
  expect(await titled('2027')).toBe('2027');
});

test('a Cursor project that is left out stays so once its folder is gone', async () => {
  const machine = await machineWith('cursor');
  await leaveOut(machine.library, ['/gone/my.client'], true);
  store(machine, 'cursor', { id: 'one', cwd: resolve('/gone/my.client/api'), prompts: ['Payroll'] });
  store(machine, 'cursor', { id: 'two', cwd: resolve('/gone/shop'), prompts: ['Wanted'] });
  await machine.pass();
  expect(await machine.texts()).toEqual([exchanges('Wanted')]);
});

test('Cline’s extension is found in the editor, and its tools’ text is told from the person’s', async () => {
  const { library, folder, write, pass, texts, chats, status } = await machineWith('cline');
  const details =
    '<environment_details>\n# Current Working Directory (/work/shed) Files\n</environment_details>';
  const user = (...texts) => ({
    role: 'user',
    content: [...texts, details].map((text) => ({ type: 'text', text })),
  });
  const reply = (content) => ({ role: 'assistant', content });
  const task = join(editorFolder('VSCodium'), 'globalStorage/saoudrizwan.claude-dev/tasks/1767225600000');
  write(relative(folder, join(task, 'ui_messages.json')), [
    { ts: 1, type: 'say', say: 'text', text: 'Tidy' },
  ]);
  write(relative(folder, join(task, 'api_conversation_history.json')), [
    user('<task>\nTidy\n</task>\n\n<file_content path="a">\n<answer>In a file</answer>\n</file_content>'),
    reply(
      '<thinking>Hm</thinking>I will use <read_file> now.\n<read_file>\n<path>a.xml</path>\n</read_file>',
    ),
    user("[read_file for 'a.xml'] Result:", '<task>In a file</task>'),
    reply(
      '<replace_in_file>\n<path>a.xml</path>\n<diff>\n------- SEARCH\nred\n=======\nblue\n+++++++ REPLACE\n</diff>\n</replace_in_file>',
    ),
    user(
      "[replace_in_file for 'a.xml'] Result:",
      'The user denied this operation and provided the following feedback:\n<feedback>\nNot blue\n</feedback>',
    ),
    reply('<ask_followup_question>\n<question>Green?</question>\n</ask_followup_question>'),
    user("[ask_followup_question for 'Green?'] Result:", '<answer>\nYes\n</answer>'),
    reply('<attempt_completion>\n<result>\nDone.\n</result>\n</attempt_completion>'),
  ]);
  expect(await status()).toMatchObject({ found: true, folders: [{ path: '/work/shed' }] });
  await pass();
  expect(await texts()).toEqual([
    ['Tidy', 'I will use <read_file> now.', 'Not blue', 'Green?', 'Yes', 'Done.'],
  ]);
  expect((await importPaths(library, [task], { keep: 'details' })).report).toMatchObject({
    added: 0,
    failed: [],
  });
  const [{ date, messages }] = await chats();
  expect(date).toBe('2026-01-01T00:00:00.000Z');
  expect(messages[1].actions).toMatchObject([
    { kind: 'read', target: 'a.xml' },
    { kind: 'edit', status: 'failed', diff: '@@\n-red\n+blue' },
  ]);
});

test.each([
  ['opencode', openCodeExport],
  ['continue', (session) => Object.values(FILES.continue(session))[0]],
  ['cline', (session) => Object.values(FILES.cline(session))[0]],
])('a document of %s is known with its keys in another order', async (agent, documentOf) => {
  const { importing, chats } = await scratchMachine();
  const reversed = (_key, value) =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).reverse()) : value;
  await importing(JSON.stringify(documentOf({ id: 'ses_1', cwd: '/shop', prompts: ['Hi'] }), reversed, 2));
  expect(await chats()).toMatchObject([{ agent, messages: [{ content: 'Hi' }, { content: 'Re Hi' }] }]);
});

test('a reply in VS Code keeps the names of files, and loses the empty block around an edit', async () => {
  const { importing, texts } = await scratchMachine();
  const uri = { path: '/shop/a.ts' };
  const fence = { value: '\n```\n' };
  const response = [
    { value: 'In ' },
    { kind: 'inlineReference', inlineReference: uri },
    { value: ':\n```ts\na\n```' },
    fence,
    { kind: 'codeblockUri', uri },
    { kind: 'textEditGroup', uri },
    fence,
    { value: 'Done.' },
  ];
  const chat = { kind: 0, v: { requests: [{ message: { text: 'Fix' }, response }] } };
  await importing(jsonl(chat, { kind: 1, k: ['__proto__', 'spoilt'], v: true }), 'a.jsonl');
  expect(await texts()).toEqual([['Fix', 'In `a.ts`:\n```ts\na\n```\n\nDone.']]);
  expect({}.spoilt).toBeUndefined();
});
