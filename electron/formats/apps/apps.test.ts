import { expect, test } from 'vitest';
import { imported, saidIn } from '../../features/import/test-support';
import { jsonl } from '../agents/test-support';
import { zipOf } from '../test-support';

const SAID = ['user: Oak?', 'assistant: Yes.'];
const text = (words) => [{ type: 'text', text: words }];

test('Open WebUI: folded reasoning goes, and a stub for the current message gives way to the newest', async () => {
  const messages = {
    a: { role: 'user', content: 'Oak?', parentId: null, timestamp: 1_700_000_000 },
    b: {
      role: 'assistant',
      parentId: 'a',
      timestamp: 1_700_000_009,
      model: 'llama',
      content: '<details type="reasoning">Hmm</details>\nYes.',
    },
    c: {
      role: 'assistant',
      parentId: 'a',
      timestamp: 1_700_000_005,
      content: '',
      output: [{ type: 'message', content: text('No.') }],
    },
    stub: { done: true },
  };
  const chat = { history: { currentId: 'stub', messages } };
  expect((await imported(chat)).said).toEqual(SAID);
  expect((await imported([{ id: 'x', chat, archived: true, meta: { tags: ['wood'] } }])).chat).toMatchObject({
    archived: true,
    tags: ['wood'],
    date: '2023-11-14T22:13:20.000Z',
    messages: [{}, { model: 'llama' }, { content: 'No.' }],
  });
});

test('LibreChat: nested and flat files give the same tree', async () => {
  const ask = {
    messageId: 'a',
    parentMessageId: '00000000-0000-0000-0000-000000000000',
    isCreatedByUser: true,
    sender: 'Assistant',
    text: 'Oak?',
  };
  const replies = [
    { messageId: 'b', parentMessageId: 'a', text: 'No.' },
    {
      messageId: 'c',
      parentMessageId: 'a',
      text: '',
      content: [{ type: 'think', think: 'Hmm' }, ...text('Yes.')],
    },
  ];
  const { said, importing } = await imported({
    conversationId: 'x',
    messagesTree: [{ ...ask, children: replies }],
  });
  expect(said).toEqual(SAID);
  expect(await importing({ conversationId: 'x', messages: [ask, ...replies] })).toMatchObject({
    unchanged: 1,
  });
});

test('Jan: the title comes from the thread file, and a rewritten message appears once', async () => {
  const line = (id, role, value) => ({
    id,
    role,
    object: 'thread.message',
    thread_id: 't',
    content: text({ value }),
  });
  const { chat, said, report } = await imported(
    zipOf({
      't/thread.json': { object: 'thread', title: 'Timber' },
      't/messages.jsonl': jsonl(
        line('a', 'user', 'Oak?'),
        line('b', 'assistant', 'Y'),
        line('b', 'assistant', '<think>Hmm</think>Yes.'),
      ),
    }),
  );
  expect([chat.title, said, report.failed]).toEqual(['Timber', SAID, []]);
});

test('LM Studio: the selected version is shown, and the others are kept', async () => {
  const reply = (words) => ({
    role: 'assistant',
    steps: [
      { type: 'contentBlock', style: { type: 'thinking' }, content: text('Hmm') },
      { type: 'contentBlock', content: text(words) },
      { type: 'debugInfoBlock', content: text('Debug') },
    ],
  });
  const { chat, said } = await imported({
    name: 'Timber',
    messages: [
      { versions: [{ role: 'user', content: text('Oak?') }], currentlySelected: 0 },
      { versions: [reply('Yes.'), reply('No.')], currentlySelected: 0 },
    ],
  });
  expect([chat.title, said, chat.messages.length]).toEqual(['Timber', SAID, 3]);
});

const OPENAI = [
  { role: 'developer', content: 'Secret' },
  { role: 'User', content: text('Oak?') },
  { role: 'assistant', content: null, tool_calls: [{ id: 'c' }] },
  { role: 'tool', content: 'Output' },
  { role: 'assistant', content: 'Yes.' },
];
const SHAREGPT = [
  { from: 'system', value: 'Secret' },
  { from: 'human', value: 'Oak?' },
  { from: 'observation', value: 'Output' },
  { from: 'gpt', value: '<div class="markdown prose"><p>Yes.</p></div>' },
];

test.each([
  ['a bare list', OPENAI, 1],
  ['an object', { messages: OPENAI }, 1],
  ['a message on each line', jsonl(...OPENAI), 1],
  ['a chat on each line', jsonl({ messages: OPENAI }, { messages: OPENAI }), 2],
  ['a list on each line', jsonl(OPENAI, OPENAI), 2],
  ['JSON in a code fence', `\`\`\`json\n${jsonl(...OPENAI)}\`\`\`\n`, 1],
  ['JSON under a comment', `// Saved today\n${JSON.stringify(OPENAI)}`, 1],
  ['a list of lists', [OPENAI, OPENAI], 2],
  [
    'ShareGPT',
    [
      { id: '1', conversations: SHAREGPT },
      { id: '1', conversations: SHAREGPT },
    ],
    2,
  ],
  ['a bare ShareGPT list', SHAREGPT, 1],
  ['one ShareGPT chat', { id: '1', conversations: SHAREGPT }, 1],
])('messages as %s', async (_shape, content, count) => {
  const { all, report } = await imported(content, 'file');
  expect([all.map(saidIn), report.failed]).toEqual([Array(count).fill(SAID), []]);
});

test('a bad line costs only itself, wherever it is', async () => {
  const row = (words) => JSON.stringify({ messages: [{ role: 'user', content: words }] });
  const cut = row('Lost').slice(0, -8);
  const { all, report } = await imported(
    [cut, row('One\u2028line'), cut, `\0\0${row('\ud800')}`, cut].join('\n'),
    'rows',
  );
  expect(all).toHaveLength(2);
  expect(report.failed.map(({ source }) => source)).toEqual(['rows, line 1', 'rows, line 3', 'rows, line 5']);
});
