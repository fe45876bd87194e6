import { expect, test } from 'vitest';
import { imported } from '../features/import/test-support';
import { fakeKey, jsonl } from './agents/test-support';
import { zipOf } from './test-support';

const text = (words) => [{ type: 'text', text: words }];
const UNNAMED_FORM = 'conversations in a form';
const both = (turnOf) => [turnOf('user', 'Oak?'), turnOf('assistant', 'Yes.')];
const CHAT = both((role, content) => ({ role, content }));

test.each([
  ['Cline', 'a.json', { messages: [{ role: 'user', content: text('<task>\nTidy\n</task>') }, CHAT[1]] }],
  ['Cherry Studio', 'metadata.json', { version: 6, appName: 'Cherry Studio' }],
  ['Chatbox', 'a.txt', `${'='.repeat(36)} [[Oak]] ${'='.repeat(36)}\n\n${'-'.repeat(30)} [1. Oak] -`],
  ['table of messages', 'a.csv', 'Chats\n\nZeit,Autor,Nachricht\n1,User,Oak?\n2,Assistant,Yes.'],
  ['table of messages', 'a.txt', 'prompt\tresponse\nOak?\tYes.'],
  [UNNAMED_FORM, 'a.json', { threads: [{ turns: both((speaker, body) => ({ speaker, body })) }] }],
  [
    UNNAMED_FORM,
    'a.jsonl',
    jsonl({ prompt: 'Oak?', completion: 'Yes.' }, { prompt: 'Ash?', completion: 'No.' }),
  ],
  [UNNAMED_FORM, 'a.json', { conversationId: 'c', messages: both((sender, text) => ({ sender, text })) }],
  [UNNAMED_FORM, 'a.json', { title: 'Oak', history: both((from, text) => ({ from, text })) }],
  [UNNAMED_FORM, 'a.json', { title: 'Oak', history: both((role, text) => ({ role, text })) }],
  [UNNAMED_FORM, 'a.json', both((role, markdown) => ({ role, content: { markdown } }))],
  [UNNAMED_FORM, 'a.jsonl', jsonl(...both((role, text) => ({ type: 'turn', sessionId: 's', role, text })))],
])('%s is refused, by itself and among other files: %s %#', async (name, file, content) => {
  const refused = { empty: 0, failed: [{ reason: expect.stringMatching(`${name}.* does not read yet`) }] };
  expect((await imported(content, file)).report).toMatchObject({ ...refused, added: 0 });
  const { report } = await imported(zipOf({ [file]: content, 'chat.json': CHAT }));
  expect(report).toMatchObject({ ...refused, added: 1 });
});

test('other tables and JSON are passed over in a folder, and refused by themselves', async () => {
  const files = {
    'people.csv': 'name,role\nAnn,user\nBob,admin',
    'people.json': [
      { name: 'Ann', role: 'user' },
      { name: 'Bob', role: 'assistant' },
    ],
  };
  const { report } = await imported(zipOf({ ...files, 'chat.json': CHAT }));
  expect([report.added, report.failed, report.ignored.length]).toEqual([1, [], 2]);
  for (const [name, content] of Object.entries(files))
    expect((await imported(content, name)).report).toMatchObject({ added: 0, failed: [{}] });
});

test('a prompt that uses a task tag, or names another format, is still read', async () => {
  const prompt = '<task>Sort</task> this: {"parentUuid": 1, "message": {"parts": []}}';
  expect((await imported([{ role: 'user', content: text(prompt) }])).said).toEqual([`user: ${prompt}`]);
});

test.each([
  [
    { role: 'assistant', content: null, tool_calls: [{ id: 'c' }] },
    { role: 'tool', content: 'Output' },
  ],
  [{ role: 'user', content: [{ type: 'tool_result', content: 'Output' }] }],
  [{ role: 'user', parts: [{ functionResponse: { response: 'Output' } }] }],
  [{ role: 'user', content: '<tool_response>\nOutput\n</tool_response>' }],
  [{ role: 'user', content: "[read_file for '.env'] Result:\nOutput" }],
])('a list of messages with tools in it is an agent’s, and keeps no secret: %j', async (...traffic) => {
  const key = fakeKey();
  const messages = [
    { role: 'user', content: `Use ${key}` },
    ...traffic,
    { role: 'assistant', content: `It is ${key}` },
  ];
  const { said, chat } = await imported({ title: key, messages });
  expect([chat.title, ...said]).toEqual([
    '[redacted]',
    'user: Use [redacted]',
    'assistant: It is [redacted]',
  ]);
});

test('Mistral’s messages are put in order, with their canvases', async () => {
  const canvas = [{ title: 'Plan', type: 'text/markdown', content: 'Cut it.' }];
  const [ask, reply] = CHAT.map((each, at) => ({
    ...each,
    chatId: 'c',
    contentChunks: null,
    createdAt: `2026-01-02T03:04:0${at}Z`,
  }));
  const { said, chat } = await imported([{ ...reply, canvas }, ask]);
  expect([chat.agent, chat.date, ...said]).toEqual([
    'mistral',
    '2026-01-02T03:04:00.000Z',
    'user: Oak?',
    'assistant: Yes.\n\n**Plan**\n\nCut it.',
  ]);
});

test('TypingMind’s chats have their titles and dates', async () => {
  const date = '2026-01-02T03:04:05.000Z';
  const { chat } = await imported([{ chatTitle: 'Wood', createdAt: date, messages: CHAT }]);
  expect(chat).toMatchObject({ agent: 'typingmind', title: 'Wood', date });
});
