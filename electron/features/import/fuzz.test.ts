import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { isString, mapValues, omitBy, pickBy } from 'es-toolkit';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  CURSOR_TEXT,
  FILES,
  openCodeDatabase,
  openCodeExport,
  putInOpenCode,
} from '../../formats/agents/made-up/test-support';
import { claude, codex, gemini, jsonl } from '../../formats/agents/test-support';
import { EXPORTS } from '../../formats/apps/test-support';
import { chatgptConversation, zipOf } from '../../formats/test-support';
import { reconcile } from '../../store/library/reconcile';
import { historyOf, scratchLibrary } from '../../store/test-support';
import { BACKUP_MARKER } from '../backup/backup';
import { importPaths } from './import-paths';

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

const aicoView = {
  model: 'p/m',
  context_files: ['a.py'],
  history_start_pair: 1,
  excluded_pairs: [0],
  created_at: TIME,
};
const aicoRecords = [
  { role: 'user', content: 'Hi', mode: 'conversation', timestamp: TIME, piped_content: 'A' },
  { role: 'assistant', content: 'Hello', mode: 'conversation', cost: 1, token_usage: { prompt_tokens: 1 } },
];

const exported = mapValues(EXPORTS, ({ content }) => content);

const SESSION = { id: 's', cwd: '/shop', prompts: ['Hi'] };

/** A sound file of each kind. */
const SEEDS = {
  ...omitBy(exported, isString),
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
  'sharegpt.json': [
    {
      id: 's',
      conversations: [
        { from: 'human', value: 'Hi' },
        { from: 'gpt', value: '<p>Hello</p>' },
      ],
    },
  ],
  'deepseek.json': {
    id: 'd',
    inserted_at: TIME,
    mapping: {
      1: {
        parent: null,
        message: {
          inserted_at: TIME,
          files: [{ file_name: 'a' }],
          fragments: [{ type: 'REQUEST', content: 'Hi' }],
        },
      },
    },
  },
  'jan.jsonl': ['user', 'assistant'].map((role) => ({
    id: role,
    thread_id: 't',
    role,
    created_at: 1780000000,
    content: text({ value: 'Hi' }),
  })),
  'aico.json': { ...aicoView, chat_history: aicoRecords },
  'localgpt.jsonl': [
    { type: 'session', id: 'l', timestamp: TIME, cwd: '/boat', compactionCount: 0 },
    ...[
      { role: 'user', content: [...text('Hi'), { image_url: { url: 'data:image/gif;base64,R0lG' } }] },
      {
        role: 'assistant',
        toolCalls: [{ id: 'c', name: 'f', arguments: {} }],
        usage: { input: 1, cost: { total: 1 } },
      },
      { role: 'toolResult', toolCallId: 'c', content: 'Out' },
    ].map((message) => ({ type: 'message', message: { ...message, timestamp: 1780000000000 } })),
  ],
  'claude-code.jsonl': [
    claude.user('Hi'),
    ...claude.did(
      'Edit',
      { file_path: 'a', edits: [{ old_string: 'a' }] },
      'Out',
      {},
      { structuredPatch: [{ lines: ['-a'] }] },
    ),
    ...claude.did('Grep', { pattern: 'a' }, text('Out'), { is_error: true }),
    claude.reply('Hello'),
  ],
  'codex.jsonl': [
    codex.header('x'),
    codex.event('user_message', 'Hi'),
    ...[
      { type: 'function_call', call_id: 'a', name: 'shell', arguments: { command: ['ls'] } },
      { type: 'function_call_output', call_id: 'a', output: 'Out' },
      { type: 'custom_tool_call', call_id: 'b', name: 'exec', input: 'tools.exec_command({cmd: "ls"})' },
      { type: 'patch_apply_end', changes: { a: { type: 'update', unified_diff: '@@', move_path: 'b' } } },
      { type: 'mcp_tool_call_end', invocation: { server: 's', tool: 't', arguments: {} } },
      { type: 'item_completed', item: { type: 'CommandExecution', command: ['ls'], exit_code: 1 } },
    ].map((payload) => ({ type: 'event_msg', payload })),
    codex.event('agent_message', 'Hello'),
  ],
  'gemini.jsonl': [
    gemini.header('g'),
    gemini.says('1', 'user', 'Hi'),
    gemini.says('2', 'gemini', 'Hello', {
      model: 'gemini-99-flash',
      tokens: { input: 1 },
      toolCalls: [
        {
          id: 'c',
          name: 'replace',
          args: { file_path: 'a' },
          status: 'success',
          resultDisplay: { fileDiff: '@@' },
        },
      ],
    }),
  ],
  ...Object.fromEntries(
    Object.entries(FILES).map(([tool, filesOf]) => {
      const [[path, content]] = Object.entries(filesOf(SESSION));
      return [tool + extname(path), content];
    }),
  ),
  'opencode.json': openCodeExport(SESSION),
  'cline-extension.json': historyOf(
    text('<task>\nHi\n</task>'),
    '<read_file><path>a</path></read_file>',
    text('[read_file] Result: A'),
    '<attempt_completion><result>Hello</result></attempt_completion>',
  ),
  'checkpoint-a.json': ['user', 'model'].map((role) => ({ role, parts: [{ text: 'Hi' }] })),
  'aico.zip': {
    'shed/.aico/history/0.jsonl': aicoRecords,
    'shed/.aico/sessions/main.json': { ...aicoView, message_indices: [0, 1] },
  },
  'backup.zip': {
    [BACKUP_MARKER]: { backscroll_backup: 1, chats: [ownChat.id] },
    'chats/a.json': { id: ownChat.id, history: historyOf('Hi') },
    'trash/00000000000000aa.json': { title: 'Gone', date: TIME, history: historyOf('Bye') },
    'deleted/00000000000000aa.json': { time: TIME, messages: ['m1'] },
  },
};

function fileOf(name, value) {
  if (name.endsWith('.zip')) return zipOf(mapValues(value, (each, path) => fileOf(path, each)));
  return name.endsWith('l') && Array.isArray(value) ? jsonl(...value) : JSON.stringify(value ?? null);
}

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

async function checkImport({ write, library }, content, name) {
  const { failed } = (await importPaths(library, [write(name, content)], { keep: 'details' })).report;
  for (const { reason } of failed) expect(reason).not.toMatch(SLIP);
  // A backup gives its files back as they were, damaged or not.
  if (name !== 'backup.zip') expect(library.index.unreadableFiles()).toEqual([]);
}

test.each(Object.entries(SEEDS))(
  '%s with any values in it gives chats or a clear reason',
  async (name, seed) => {
    const scratch = await scratchLibrary();
    expect(await scratch.importing(await fileOf(name, seed), name)).toMatchObject({ added: 1, failed: [] });
    await fc.assert(
      fc.asyncProperty(spoilt(seed), async (value) => checkImport(scratch, await fileOf(name, value), name)),
      { numRuns: RUNS },
    );
    expect(await scratch.chats()).toHaveLength(scratch.rows().length);
  },
);

test.each(
  Object.entries({
    ...pickBy(exported, isString),
    'cursor.txt': CURSOR_TEXT,
    'cursor.md':
      '# A\n_Exported on 7/8/2025 at 11:55:38 PDT from Cursor (1)_\n\n---\n\n**User**\n\nHi\n\n**Cursor**\n\nHello\n',
    'notes.md': '# Title\n\n**User:** Hi\n\n**Assistant:** Hello\n```js\na\n```\n',
    '.aider.chat.history.md': '# aider chat started at 2027-01-02 09:00:00\n\n#### Hi\n\nHello\n',
    'dotaios.md': `---\nsession_id: a\ncaptured_at: ${TIME}\nturns: 2\n---\n\n**user · 09:00**\n\nHi\n\n**assistant · 09:01**\n\nHello\n`,
    'takeout.html':
      '<div class="outer-cell"><div class="content-cell">Prompted Hi<br>1 file<br><a href="a%20.png">a</a><br>Jan 2, 2027, 9:00:00 AM GMT+1<br><p>Hello</p></div></div>',
    'export.zip': zipOf({ 'conversations.json': SEEDS['chatgpt.json'] }),
    'own.json': JSON.stringify(ownChat),
  }),
)('so does %s with any bytes cut out or put in', async (name, seed) => {
  const scratch = await scratchLibrary();
  const bytes = Buffer.from(await seed);
  expect(await scratch.importing(bytes, name)).toMatchObject({ added: 1, failed: [] });
  const anyBytes = fc.oneof(fc.uint8Array({ maxLength: 4 }), fc.constant(Buffer.from('9999')));
  await fc.assert(
    fc.asyncProperty(fc.noBias(fc.nat(bytes.length)), fc.nat(4), anyBytes, (at, cut, put) =>
      checkImport(scratch, Buffer.concat([bytes.subarray(0, at), put, bytes.subarray(at + cut)]), name),
    ),
    { numRuns: RUNS },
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

test('OpenCode’s database with any values in its rows gives chats or a clear reason', async () => {
  const { library, folder } = await scratchLibrary();
  using database = openCodeDatabase(folder);
  const cell = fc.tuple(
    fc.constantFrom(
      'session.directory',
      'session.title',
      'session.time_created',
      'message.data',
      'part.data',
    ),
    fc.oneof(
      awkward.map((value) => JSON.stringify(value) ?? null),
      fc.string(),
      fc.uint8Array(),
      fc.double(),
    ),
  );
  await fc.assert(
    fc.asyncProperty(cell, async ([column, value]) => {
      putInOpenCode(database, SESSION);
      database.prepare(`UPDATE ${column.replace('.', ' SET ')} = ?`).run(value);
      const { report } = await importPaths(library, [database.location()], { keep: 'details' });
      for (const { reason } of report.failed) expect(reason).not.toMatch(SLIP);
      expect(library.index.unreadableFiles()).toEqual([]);
    }),
    { numRuns: RUNS },
  );
});
