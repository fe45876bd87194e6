import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { claude, codex, gemini, jsonl } from '../formats/agents/test-support';
import { chatgptConversation, zipOf } from '../formats/test-support';
import { reconcile } from '../library/reconcile';
import { historyOf, scratchLibrary } from '../library/test-support';

const RUNS = 10 * Number(process.env.BACKSCROLL_TEST_RUNS ?? 3);
const TIME = '2027-01-02T09:00:00Z';
/** What the runtime says of a slip in our code, which tells the user nothing. */
const SLIP =
  /Cannot (read|convert|use|destructure)|is not (a function|iterable)|Invalid (time|array|string)|call stack|\[object |undefined|cannot be bound|constraint/i;

const ownChat = {
  format: 1,
  id: '1a2b3c4d5e6f7a8b',
  title: 'Ours',
  date: TIME,
  agent: 'backscroll',
  tags: ['a'],
  focus: { after: 'm1' },
  settings: { model: { provider: 'p', model: 'm' }, files: [{ path: '/notes' }] },
  set_at: { title: TIME },
  summaries: [{ id: 's', text: 'So far', covers: [{ from: 'm1', to: 'm2' }], digest: '0', time: TIME }],
  history: [
    {
      id: 'm1',
      role: 'user',
      content: 'Hi',
      time: TIME,
      attachments: [{ name: 'a', media_type: 'text/plain', text: 'A' }],
    },
    {
      id: 'm2',
      role: 'assistant',
      content: 'Hello',
      usage: { input: 1 },
      tool_calls: [{ id: 'c', name: 'f', arguments: '{}' }],
    },
  ],
  branches: [{ id: 'm3', parent: 'm1', role: 'assistant', content: 'Hey' }],
};
const claudeSays = (uuid, sender, parent_message_uuid) => ({
  uuid,
  sender,
  parent_message_uuid,
  created_at: TIME,
  content: [{ type: 'text', text: 'Hi' }],
  attachments: [{ file_name: 'a.txt', extracted_content: 'A' }],
});
const text = (value) => [{ type: 'text', text: value }];

/** A sound file of each kind. */
const SEEDS = {
  'own.json': ownChat,
  'yaicli.json': { title: 'Old', date: TIME, history: historyOf('Hi', 'Hello') },
  'chatgpt.json': [chatgptConversation('a', 'Fruit', ['Hi', 'Hello'])],
  'claude.json': [
    {
      uuid: 'c',
      name: 'Chat',
      created_at: TIME,
      updated_at: TIME,
      chat_messages: [claudeSays('1', 'human'), claudeSays('2', 'assistant', '1')],
    },
  ],
  'ai-studio.json': {
    runSettings: { model: 'gemini' },
    chunkedPrompt: {
      chunks: [
        { role: 'user', text: 'Hi' },
        { role: 'model', text: 'Hello' },
      ],
    },
  },
  'takeout.json': [
    {
      header: 'Gemini Apps',
      title: 'Prompted Hi',
      time: TIME,
      products: ['Gemini Apps'],
      safeHtmlItem: [{ html: '<p>Hello</p>' }],
    },
  ],
  'open-webui.json': [
    {
      id: 'w',
      title: 'Web',
      created_at: 1780000000,
      chat: {
        history: {
          currentId: 'a',
          messages: { a: { id: 'a', parentId: null, role: 'user', content: 'Hi', timestamp: 1780000000 } },
        },
      },
    },
  ],
  'librechat.json': {
    conversationId: 'l',
    title: 'Libre',
    endpoint: 'openAI',
    messages: [{ messageId: 'a', parentMessageId: null, isCreatedByUser: true, text: 'Hi', createdAt: TIME }],
  },
  'lm-studio.json': {
    name: 'Studio',
    createdAt: 1780000000000,
    messages: [
      { currentlySelected: 0, versions: [{ type: 'singleStep', role: 'user', content: text('Hi') }] },
    ],
  },
  'messages.json': {
    messages: [
      { role: 'user', content: text('Hi') },
      { role: 'assistant', content: 'Hello' },
    ],
  },
  'claude-code.jsonl': [claude.user('Hi'), claude.reply('Hello'), claude.toolResult('Out')],
  'codex.jsonl': [
    codex.header('x'),
    codex.event('user_message', 'Hi'),
    codex.event('agent_message', 'Hello'),
  ],
  'gemini.jsonl': [gemini.header('g'), gemini.says('1', 'user', 'Hi'), gemini.says('2', 'gemini', 'Hello')],
};
const textOf = (name, value) =>
  name.endsWith('l') && Array.isArray(value) ? jsonl(...value) : JSON.stringify(value ?? null);

const awkward = fc.oneof(
  fc.constantFrom(
    undefined,
    null,
    '',
    [],
    {},
    [null],
    -1,
    1e300,
    8.64e15,
    true,
    '__proto__',
    'constructor',
    '../../x',
    '\ud800\0',
    '+275760-09-13',
    'm1',
    'm3',
    'a',
    { toString: 0 },
  ),
  fc.jsonValue({ maxDepth: 2 }),
);

function placesIn(value) {
  if (typeof value !== 'object' || !value) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

const spoilt = (seed) =>
  fc.array(fc.tuple(fc.noBias(fc.nat(999)), awkward), { minLength: 1, maxLength: 3 }).map((changes) => {
    const copy = structuredClone(seed);
    const places = placesIn(copy);
    for (const [at, value] of changes) {
      const [holder, key] = places[at % places.length];
      holder[key] = value;
    }
    return copy;
  });

async function checkImport({ importing, library }, content, name) {
  const { failed } = await importing(content, name);
  for (const { reason } of failed) expect(reason).not.toMatch(SLIP);
  expect(library.index.unreadableFiles()).toEqual([]);
}

test.each(Object.entries(SEEDS))(
  '%s with any values in it gives chats or a clear reason',
  async (name, seed) => {
    const scratch = await scratchLibrary();
    expect(await scratch.importing(textOf(name, seed), name)).toMatchObject({ added: 1, failed: [] });
    await fc.assert(
      fc.asyncProperty(spoilt(seed), (value) => checkImport(scratch, textOf(name, value), name)),
      { numRuns: RUNS },
    );
    expect(await scratch.chats()).toHaveLength(scratch.rows().length);
  },
);

test('so does a text or a zip with any bytes cut out or put in', async () => {
  const scratch = await scratchLibrary();
  const seeds = Object.entries({
    'notes.md': Buffer.from('# Title\n\n**User:** Hi\n\n**Assistant:** Hello\n```js\na\n```\n'),
    '.aider.chat.history.md': Buffer.from(
      '# aider chat started at 2027-01-02 09:00:00\n\n#### Hi\n\nHello\n',
    ),
    'export.zip': await zipOf({ 'conversations.json': SEEDS['chatgpt.json'] }),
    'own.json': Buffer.from(JSON.stringify(ownChat)),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...seeds),
      fc.noBias(fc.nat(999)),
      fc.nat(4),
      fc.uint8Array({ maxLength: 4 }),
      ([name, bytes], at, cut, put) => {
        const start = at % bytes.length;
        return checkImport(
          scratch,
          Buffer.concat([bytes.subarray(0, start), put, bytes.subarray(start + cut)]),
          name,
        );
      },
    ),
    { numRuns: RUNS * 3 },
  );
});

test('a chat file with any values in it is a chat or is listed as unreadable, and stays as it is', async () => {
  const { library, write, rows, chats } = await scratchLibrary();
  await fc.assert(
    fc.asyncProperty(spoilt(ownChat), async (value) => {
      write('library/chats/edited.json', value);
      await reconcile(library);
      const unreadable = library.index.unreadableFiles();
      expect(rows().length + unreadable.length).toBe(1);
      for (const { problem } of unreadable) expect(problem).not.toMatch(SLIP);
      await chats();
      expect(readFileSync(join(library.root, 'chats/edited.json'), 'utf8')).toBe(JSON.stringify(value));
    }),
    { numRuns: RUNS * 3 },
  );
});
