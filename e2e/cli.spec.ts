import { chatgptConversation } from '../electron/formats/test-support';
import { expect, test } from './support/fixtures';

const NOTHING = { added: 0, updated: 0, unchanged: 0, empty: 0, skipped: 0, failed: [] };

test('import, list, search, show, delete and restore', async ({ user }) => {
  const exported = [chatgptConversation('a', 'Glue', ['Best glue for cork?', 'Contact cement.'])];
  const path = user.write('conversations.json', exported);
  expect(await user.json('import', path)).toEqual({ ...NOTHING, added: 1 });
  expect(await user.run(['import', '-'], { input: JSON.stringify(exported) })).toEqual({
    code: 0,
    stdout: '0 chats added, 1 unchanged.\n',
    stderr: '',
  });

  const [row] = await user.json('list');
  const { id } = row;
  expect(row).toEqual({
    id: expect.stringMatching(/^[0-9a-f]{16}$/),
    title: 'Glue',
    date: '2026-05-28T20:26:40.000Z',
    updated: '2026-05-28T20:26:42.000Z',
    agent: 'chatgpt',
    project: null,
    messages: 2,
  });
  expect(await user.json('--list-chats')).toEqual([row]);
  expect(await user.json('list', '--since', '2026-06-01')).toEqual([]);
  expect(await user.json('search', 'cement', '--agent', 'yaicli')).toEqual([]);
  const { history } = await user.json('show', id.slice(0, 4));
  expect(await user.json('search', 'cement')).toEqual([
    { ...row, message: history[1].id, snippet: 'Contact cement.' },
  ]);

  await user.json('delete', id.slice(0, 8));
  expect(await user.json('list')).toEqual([]);
  expect(await user.json('import', path)).toEqual({ ...NOTHING, skipped: 1 });
  await user.json('restore', id.slice(0, 8));
  expect(await user.json('list')).toEqual([row]);
});

test('a query may hold flags, but a mistyped option is refused', async ({ user }) => {
  const id = await user.haveChat('Tidy', ['rm -rf build, then git push --force']);
  for (const words of [['rm -rf'], ['rm', '-rf'], ['-rf build'], ['--force'], ['git push --force']])
    expect(await user.json('search', ...words)).toMatchObject([{ id }]);
  expect(await user.run(['search', 'build', '--limt', '5'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Unknown option --limt'),
  });
});

test('history counts messages, moves to the start of an exchange, and refuses what is out of range', async ({
  user,
}) => {
  const id = await user.haveChat('Plan', ['a', 'b', 'c', 'd']);
  expect(await user.json('history', id, 'set', '2')).toEqual({ total: 4, active: 2, start: 2 });
  expect(await user.run(['history', id, 'set', '1'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('message 0'),
  });
  expect(await user.json('history', id, 'set', '4')).toEqual({ total: 4, active: 0, start: 4 });
  expect(await user.run(['history', id, 'set', '5'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('from -4 to 4'),
  });
  expect(await user.json('history', id, 'reset')).toEqual({ total: 4, active: 4, start: 0 });
});

test('any failure exits 1 and says why, and the good files still come in', async ({ user }) => {
  const good = user.write('good.json', { title: 'Good', history: [{ role: 'user', content: 'Hi' }] });
  const result = await user.run(['import', 'missing.json', good, '--json']);
  expect(result.code).toBe(1);
  expect(JSON.parse(result.stdout)).toEqual({
    ...NOTHING,
    added: 1,
    failed: [{ source: 'missing.json', reason: 'There is no such file or folder.' }],
  });
  for (const args of [
    ['show', 'ffff0'],
    ['--session', 'ffff0'],
    ['list', '--since', 'soon'],
    ['list', '--limit', 'x'],
    ['frobnicate'],
  ]) {
    expect(await user.run(args), args.join(' ')).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/\w/),
    });
  }
  expect((await user.run(['help'])).stdout).toContain('--quick-ask');
  expect((await user.run(['help', 'search'])).stdout).toContain('Usage: backscroll search');
  expect((await user.run(['--help'])).stdout).toContain('--quick-ask');
});

test('a transcript cannot send control codes to the terminal', async ({ user }) => {
  const id = await user.haveChat('Title \x1b]0;owned\x07', ['Text \x1b[2J \x9b2J', 'ok']);
  for (const args of [['list'], ['search', 'text'], ['show', id], ['show', id, '--json']]) {
    const { stdout } = await user.run(args);
    expect(stdout).toContain('Title');
    expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  }
});

test('commands that race on a new home lose nothing', async ({ user }) => {
  const imports = Array.from({ length: 6 }, (_, n) => {
    const conversation = chatgptConversation('same', 'Race', ['Question', 'Answer']);
    conversation.mapping[`other-${n}`] = { ...conversation.mapping['same-1'] };
    return user.json('import', user.write(`${n}.json`, [conversation]));
  });
  expect((await Promise.all(imports)).filter(({ added }) => added)).toHaveLength(1);
  const [{ id }] = await user.json('list');
  expect((await user.json('show', id)).branches).toHaveLength(6);
});
