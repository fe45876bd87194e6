import { expect, test } from 'vitest';
import { applyEdit } from '#shared/chat-edit';
import { saidIn } from '../../features/import/test-support';
import { jsonl } from '../agents/test-support';
import { folderLibrary, sent } from './test-support';

const records = (...texts) =>
  texts.map((content, n) => ({ role: n % 2 ? 'assistant' : 'user', content, mode: 'conversation' }));
const four = records('q1', 'a1', 'q2', 'a2', 'q3', 'a3', 'q4', 'a4');
const session = (more) => ({ model: 'openai/small', context_files: [], ...more });
const view = (message_indices, more) =>
  session({ message_indices, created_at: '2026-02-03T04:05:06+00:00', ...more });

test.each([
  [
    'messages',
    { history_start_index: 2, chat_history: four.map((each, n) => ({ ...each, is_excluded: n >> 1 === 2 })) },
  ],
  ['quoted numbers', { history_start_pair: '1', excluded_pairs: ['2'], chat_history: four }],
  ['pairs', { history_start_pair: 1, excluded_pairs: [2], chat_history: four }],
])('focus and exclusions counted in %s are kept, and can be lifted', async (_unit, fields) => {
  const { importing, chats } = await folderLibrary();
  await importing(session(fields), '.ai_session.json');
  const [chat] = await chats();
  expect(sent(chat)).toEqual(['q2', 'a2', 'q4', 'a4']);
  const lift = { type: 'mark', message: chat.messages[5].id, marks: { excluded: false } };
  expect(sent(applyEdit(chat, lift, chat.date))).toEqual(['q2', 'a2', 'q3', 'a3', 'q4', 'a4']);
});

test('the earliest layout has its last reply once, and piped text is not taken for typed', async () => {
  const { importing, chats } = await folderLibrary();
  const [prompt, reply] = records('Sort these', 'Done');
  await importing(
    session({
      chat_history: [
        { ...prompt, piped_content: 'pear\napple' },
        { ...reply, cost: 0.5, token_usage: { prompt_tokens: 7, completion_tokens: 2, cached_tokens: null } },
      ],
      last_response: { raw_content: 'Done' },
    }),
  );
  const [chat] = await chats();
  expect(saidIn(chat)).toEqual(['user: Sort these', 'assistant: Done']);
  expect(chat.messages[0].attachments[0].text).toBe('pear\napple');
  expect(chat.messages[1].usage).toEqual({ input: 7, output: 2, cost: 0.5 });
});

test('each view is a chat, whose records are found by line number across shards', async () => {
  const { importFolder, chats } = await folderLibrary();
  const [q1, a1, q2, a2, q3, a3] = four;
  const files = {
    '.ai_session.json': { type: 'aico_session_pointer_v1', path: '.aico/sessions/main.json' },
    '.aico/history/0.jsonl': jsonl(q1, '', '{"role": "us', a1, q2, a2, { ...q1, content: 'in no view' }),
    '.aico/history/10000.jsonl': jsonl({ ...q3, derived: { aico_user_meta: { piped_content: 'log' } } }, a3),
    '.aico/sessions/main.json': view([0, 3, 4, 5, 10000], { history_start_pair: 1 }),
    '.aico/sessions/fork.json': view([0, 2, 4, 5, 10000, 10001], { excluded_pairs: [1] }),
  };
  expect(await importFolder('shed', files)).toMatchObject({
    added: 2,
    failed: [{ source: 'shed/.aico/sessions/fork.json', reason: expect.stringContaining('1 message') }],
  });
  const titled = async (title) => (await chats()).find((chat) => chat.title === title);
  expect(sent(await titled('q1'))).toEqual(['q2', 'a2', 'q3']);
  expect(sent(await titled('fork'))).toEqual(['q1', 'q3', 'a3']);
  expect(await titled('q1')).toMatchObject({ project: 'shed', agent: 'aico' });
  expect((await titled('q1')).messages[4].attachments[0].text).toBe('log');

  files['.aico/history/10000.jsonl'] += jsonl({ ...a2, content: 'a2, edited', edit_of: 5 });
  files['.aico/sessions/main.json'] = view([0, 3, 4, 10002, 10000]);
  expect(await importFolder('shed', files)).toMatchObject({ added: 0, updated: 1 });
  expect(saidIn(await titled('q1'))).toContain('assistant: a2, edited');
  expect((await titled('q1')).messages.map(({ content }) => content)).toContain('a2');
});

test.each([
  ['.ai_session.json', { type: 'aico_session_pointer_v1', path: '.aico/sessions/main.json' }],
  ['main.json', view([0, 1])],
  ['0.jsonl', jsonl(...four)],
])('%s on its own says what to import instead', async (name, content) => {
  const { importing } = await folderLibrary();
  expect((await importing(content, name)).failed).toEqual([
    { source: name, reason: expect.stringContaining('Import the project folder') },
  ]);
});
