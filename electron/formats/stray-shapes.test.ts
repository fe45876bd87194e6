import { expect, test } from 'vitest';
import { imported, saidIn } from '../features/import/test-support';
import { claude, codex, fakeKey, jsonl } from './agents/test-support';
import { chatgptConversation, chatgptNode as node, zipOf } from './test-support';

const ASKED = ['user: Which glue?', 'assistant: Hide glue.'];
const widget = JSON.stringify({
  report_message: { content: { parts: ['Hide glue.\ue200cite\ue202a\ue201'] } },
});
const research = (parent) =>
  node(parent, 'tool', 'Started', { metadata: { chatgpt_sdk: { widget_state: widget } } });
const fragments = (parent, ...pairs) => ({
  parent,
  message: { fragments: pairs.map(([type, content]) => ({ type, content })) },
});
const turn = (role, ...texts) => ({ role, parts: texts.map((text) => ({ text })) });
const result = (content, more) => claude.user([{ type: 'tool_result', is_error: true, content }], more);
const REFUSAL =
  "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";
const fromCodex = (...prompts) =>
  jsonl(
    codex.header('s'),
    ...prompts.map((text) => codex.input('user', text)),
    codex.input('assistant', 'Hide glue.'),
  );
const saved = [
  turn('user', 'This is the Gemini CLI. We are setting up the context for our chat.'),
  turn('model', 'Got it. Thanks for the context!'),
  turn('user', 'Which glue?', '\n--- Content from referenced files ---', 'PIN=1'),
  turn('model', 'Hide glue.'),
];

test.each(
  Object.entries({
    'a deep research report': {
      id: 'c',
      mapping: { a: node(null, 'user', 'Which glue?'), b: research('a'), c: research('b') },
    },
    'a writing block': chatgptConversation('c', 'Glue', [
      'Which glue?',
      ':::writing{id="1"}\nHide glue.\n:::',
    ]),
    DeepSeek: {
      id: 'c',
      inserted_at: '2026-03-01T10:00:00+08:00',
      mapping: {
        root: { parent: null, message: null },
        1: fragments('root', ['REQUEST', 'Which glue?']),
        2: fragments('1', ['THINK', 'Hmm'], ['RESPONSE', 'Hide glue.']),
      },
    },
    'a Claude design chat': {
      uuid: 'c',
      project: { uuid: 'p', name: 'Shed' },
      messages: [
        { role: 'user', content: { content: 'Which glue?' } },
        {
          role: 'assistant',
          content: { content: '', contentBlocks: [{ type: 'text', text: 'Hide glue.' }] },
        },
      ],
    },
    'content that is one part': [
      { role: 'user', content: { type: 'text', text: 'Which glue?' } },
      { role: 'assistant', content: { parts: ['Hide glue.'] } },
    ],
    'a tree that is linked only by children': {
      mapping: {
        a: { ...node(undefined, 'user', '', { content: { text: 'Which glue?' } }), children: ['b'] },
        b: node('gone', 'assistant', 'Hide glue.'),
      },
    },
    'Claude.ai messages with empty blocks and links': {
      chat_messages: [
        ['human', 'Which glue?'],
        ['assistant', 'Hide glue.'],
      ].map(([sender, text]) => ({
        uuid: sender,
        parent_message_uuid: '00000000-0000-4000-8000-000000000000',
        sender,
        text,
        content: [{ type: 'text', text: '' }],
      })),
    },
    'parts beside empty content': [
      { ...turn('user', 'Which glue?'), content: '' },
      turn('model', 'Hide glue.'),
    ],
    'words after an interruption': jsonl(
      claude.user('[Request interrupted by user]<pasted_content id="1">Which glue?</pasted_content id="1">'),
      claude.reply('Hide glue.'),
    ),
    'a Gemini CLI checkpoint': saved,
    'a newer checkpoint': { history: saved, authType: 'oauth' },
    'a reason for refusing a tool': jsonl(
      result(`${REFUSAL}Which glue?\n\nNote: The user's next message may hold more.`),
      result(`${REFUSAL}The user wants to clarify these questions.`),
      result(`grep found: ${REFUSAL}No`),
      claude.reply('Hide glue.'),
    ),
    'an answer in the person’s own words': jsonl(
      result('Answered', {
        toolUseResult: {
          questions: ['A?', 'B?', 'C?'].map((question) => ({
            question,
            options: [{ label: 'Oak' }, { label: 'Ash' }],
          })),
          answers: { 'A?': 'Oak', 'B?': 'Which glue?', 'C?': 'Ash, Oak' },
        },
      }),
      claude.reply('Hide glue.'),
    ),
    'messages from other sessions': jsonl(
      claude.user('Which glue?'),
      claude.user('Done here', { origin: { kind: 'peer' } }),
      claude.user('<cross-session-message from="b">Done</cross-session-message>'),
      claude.reply('Hide glue.'),
    ),
    'the Codex app’s context': fromCodex(
      '# Chrome tabs:\n- Bank',
      '<heartbeat>\nCheck</heartbeat>',
      '<in-app-browser-context source="ui">Bank</in-app-browser-context>\nWhich glue?',
    ),
    'an answer to Codex': fromCodex(
      '<send_user_message_question_reply>[{"question":"So?","answer":"Which glue?"}]</send_user_message_question_reply>',
    ),
  }),
)('%s gives what was said, and no more', async (_what, content) => {
  const { said, report } = await imported(content);
  expect([said, report.added, report.failed]).toEqual([ASKED, 1, []]);
});

test('files that a prompt only names are attachments', async () => {
  const value = 'Read it\n\n[ATTACHED_FILES]\n- file_id: 7, name: a, b.pdf, mode: inline\n[/ATTACHED_FILES]';
  const jan = await imported([{ thread_id: 't', role: 'user', content: [{ text: { value } }] }]);
  expect(jan.chat.messages).toMatchObject([{ content: 'Read it', attachments: [{ name: 'a, b.pdf' }] }]);
  const studio = await imported({
    chunkedPrompt: { chunks: [{ role: 'user', youtubeVideo: { id: 'x1' } }] },
  });
  expect(studio.chat.messages).toMatchObject([{ attachments: [{ name: 'youtu.be/x1' }] }]);
});

test('a Claude.ai project is named from a file of its own', async () => {
  const chats = [{ uuid: 'c', project_uuid: 'p', chat_messages: [{ sender: 'human', text: 'Hi' }] }];
  const { chat } = await imported(
    zipOf({ 'conversations.json': chats, 'projects/p.json': { uuid: 'p', name: 'Shed' } }),
  );
  expect(chat.project).toBe('Shed');
});

test('an agent’s secrets and tool output are not stored, whichever file holds them', async () => {
  const key = fakeKey();
  const { all } = await imported(
    zipOf({
      'shop/.aider.chat.history.md': `# aider chat started at 2026-01-02 03:04:05\n\n#### Use ${key}  \n\nUsing ${key}\n`,
      'tmp/shop/checkpoint-a.json': [turn('user', `Use ${key}`), turn('model', `Using ${key}`)],
      'shop/0b7e5a52-1c1d-4f0e-9a55-3d2f6c8e7a10/tool-results/a.txt': `User: ${key}\nAssistant: Hello`,
    }),
  );
  expect(all.map(saidIn)).toEqual(Array(2).fill(['user: Use [redacted]', 'assistant: Using [redacted]']));
  expect(JSON.stringify(all)).not.toContain(key.slice(0, 20));
});

test.each([
  ['# you asked', '# chatgpt response'],
  ['_**User**_', '_**Assistant**_'],
  ['**User**', '**Cursor**'],
])('an exporter’s labels are speakers: %s, %s', async (user, bot) =>
  expect((await imported(`${user}\n\nWhich glue?\n\n---\n\n${bot}\n\nHide glue.`, 'a.md')).said).toEqual(
    ASKED,
  ),
);

test('a "System:" line within a prompt is part of it', async () => {
  const { said } = await imported(
    'System: Be brief\nUser: It fails.\nSystem: Debian\nWhy?\nAssistant: Update.',
    'a.txt',
  );
  expect(said).toEqual(['user: It fails.\nSystem: Debian\nWhy?', 'assistant: Update.']);
});

test.each(['User: Which glue?\nAssistant: Hide glue.', 'You said:\nWhich glue?\nChatGPT said:\nHide glue.'])(
  'a title above the first speaker does not make another chat: %j',
  async (text) => {
    const { importing } = await imported(text, 'a.md');
    for (const title of ['# Glue', 'Notes on glue'])
      expect(await importing(`${title}\n\n${text}`, 'b.md')).toMatchObject({ added: 0, unchanged: 1 });
    expect(await importing(text.replace('Hide', 'Fish'), 'a.md')).toMatchObject({ added: 1 });
  },
);

test('a second download of an AI Studio prompt is the same chat', async () => {
  const prompt = { chunkedPrompt: { chunks: [{ role: 'user', text: 'Which glue?' }] } };
  const { importing } = await imported(prompt, 'Glue');
  expect(await importing(prompt, 'Glue (1).json')).toMatchObject({ added: 0, unchanged: 1 });
});

test('the messages of a damaged conversation do not become chats, and the next one comes in', async () => {
  const [a, b] = ['a', 'b'].map((id) =>
    JSON.stringify({ messages: [1, 2, 3].map((number) => ({ role: 'user', content: id + number })) }),
  );
  const { all, report } = await imported(`[${a.replace('a1"', 'a1')}, ${b}]`);
  expect([all.map(saidIn), report.failed.length]).toEqual([[['user: b1', 'user: b2', 'user: b3']], 1]);
});

test.each([
  ['a quote too many', (json) => json.replace('Hi', 'H"i')],
  ['a quote too few', (json) => json.replace('Hi"', 'Hi')],
  ['a bracket too few', (json) => json.replace('["Hi"]', '["Hi"')],
  ['a bad escape', (json) => json.replace('Hi', '\\i')],
])('after an unpaired quote, each conversation with %s is a failure of its own', async (_damage, spoil) => {
  const [a, b, c, d] = [...'abcd'].map((id) => JSON.stringify(chatgptConversation(id, id, ['Hi', 'Hello'])));
  const { all, report } = await imported(`[${a.replace('Hi"', 'Hi')}, ${spoil(b)}, ${spoil(c)}, ${d}]`);
  expect([all.map(({ title }) => title), report.failed.map(({ source }) => source)]).toEqual([
    ['d'],
    ['file.json', 'file.json, conversation 2', 'file.json, conversation 3'],
  ]);
});

const cast = [
  ['system', 'Be brief'],
  ['user', 'Which glue?'],
  ['narrator', 'A pause.'],
  ['assistant', 'Hide glue.'],
];
const casting = (entryOf) => cast.map(([role, text], at) => entryOf(role, text, at));
const plainly = casting((role, content) => ({ role, content }));

test.each(
  Object.entries({
    'OpenAI messages': { messages: plainly },
    'a bare list': plainly,
    ShareGPT: { conversations: casting((from, value) => ({ from, value })) },
    ChatGPT: { mapping: { ...casting((role, text, at) => node(String(at - 1), role, text)) } },
    'Claude.ai': { chat_messages: casting((sender, text) => ({ sender, text })) },
    'AI Studio': { chunkedPrompt: { chunks: casting((role, text) => ({ role, text })) } },
    'Open WebUI': { chat: { messages: plainly } },
    Jan: plainly.map((entry) => ({ ...entry, thread_id: 't' })),
    'LM Studio': { messages: plainly.map((entry) => ({ versions: [entry] })) },
    aico: { context_files: [], chat_history: plainly.slice(1) },
    LocalGPT: jsonl({ type: 'session_header' }, ...plainly.map((entry) => ({ type: 'message', ...entry }))),
  }),
)('in %s, a message with an unknown role is reported', async (_format, content) => {
  const { said, report } = await imported(content);
  expect([said, report.failed]).toMatchObject([ASKED, [{ reason: expect.stringContaining('role') }]]);
});

test('in a bare list of messages, a damaged one costs only itself', async () => {
  const { said, report } = await imported(
    '[{"role": "user", "content": "A 2" nail"}, {"role": "user", "content": "Hi"}]',
  );
  expect([said, report.failed.length]).toEqual([['user: Hi'], 1]);
});

test('a YAICLI chat that was edited by hand keeps its prompt, and no ambiguous date', async () => {
  const history = [
    { role: ' User. ', content: 'Which glue?' },
    { role: 'assistant', content: 'Hide glue.' },
  ];
  const { said, chat } = await imported(
    { date: '02/01/2026 10:00', history },
    '20260102-100000-title-Glue.json',
  );
  expect([said, Date.parse(chat.date)]).toEqual([ASKED, Date.parse('2026-01-02T10:00:00')]);
});
