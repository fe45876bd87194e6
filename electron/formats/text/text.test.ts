import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { previewText } from '../../features/import/preview';
import { imported, saidIn } from '../../features/import/test-support';
import { zipOf } from '../test-support';

const read = async (text) =>
  (await previewText(text)).first.messages.map(({ role, content }) => `${role}: ${content}`);
const SAID = ['user: Which glue?', 'assistant: Contact cement.'];

test.each([
  ['You said:', 'ChatGPT said:'],
  ['You\u00a0said:', 'ChatGPT\u00a0said:'],
  ['YOU SAID:', 'chatgpt said:'],
  ['##### Vous avez dit\u00a0:', '###### ChatGPT a dit\u00a0:'],
  ['**Du hast gesagt:**', '**ChatGPT hat gesagt:**'],
  ['Tú dijiste:', 'ChatGPT ha dicho:'],
  ['Вы сказали:', 'ChatGPT сказал:'],
  ['您说：', 'ChatGPT 说：'],
  ['나의 말:', 'ChatGPT의 말:'],
  ['あなた:', 'ChatGPT:'],
  ['You said', 'Gemini said'],
  ['You said Which gl…', 'Gemini said'],
  ['You said: Which glue?', 'Claude responded: Contact cem…'],
  ['', 'ChatGPT said:'],
  ['Glue notes\n\nUser:', 'Assistant:'],
  ['System: Secret\n**Human**:', '**AI**:'],
  ['## 🧑 User (10:31)', '---\n\n## 🤖 Claude'],
  ['## Prompt:', '## Response:'],
  ['### User - 2026-01-02 11:04:47', '### Assistant - 2026-01-02 11:04:49'],
])('speakers marked %j and %j', async (user, bot) => {
  expect(await read(`${user}\nWhich glue?\n\n${bot}\nContact cement.\n`)).toEqual(SAID);
});

test.each([
  'Skip to content\nChat history\nOld title\nYou said:\nWhich glue?\nThought for 12s\nChatGPT said:\nChatGPT\nThought for 1m 2s\nContact cement.\n4o\n\nNo file chosen\nChatGPT can make mistakes. Check important info.',
  'Gemini\nOld title\nLeeds, UK\nConversation with Gemini\nWhich glue?\nGemini said\nShow thinking\nContact cement.\nGemini is AI and can make mistakes.',
  'You said: Which glue?\nWhich glue?\nShow more\n2:34 AM\nClaude responded: Contact cement.\n\nWeighed up adhesives\nWeighed up adhesives\nContact cement.\nRetry',
  'You said: Which glue?Which glue?2:34 AMClaude responded: Contact cement.Contact cement.',
  'user: Which glue?\r\nASSISTANT: Contact cement.\r\n',
])('what surrounds the messages is left out: %j', async (page) => expect(await read(page)).toEqual(SAID));

test('labels in code and prose are not speakers, and an open fence does not hide the next', async () => {
  const reply = 'You said: use oak.\nUser: x\n```\nYou said:\n```\n```py\ncut off';
  expect(
    await read(
      `You said:\nA\nChatGPT said:\n${reply}\nYou said:\nRetry\nChatGPT said:\n\`\`\`sh\nls\n\`\`\``,
    ),
  ).toEqual(['user: A', `assistant: ${reply}`, 'user: Retry', 'assistant: ```sh\nls\n```']);
});

test('an exporter’s facts, times and signature are not said, and a reply keeps what it quotes', async () => {
  const reply = '## Answer\n\nUser: Tea?\n\nAssistant: Yes.\n\n### Response\n\nFine.';
  const page = [
    '# Tea\n\n**User:** Ann  \n**Created:** 3/6/2026 10:16  \n**Link:** https://claude.ai/chat/1',
    '## Prompt:\n3/6/2026, 10:16:07 AM\n\nA dialogue?',
    `## Response:\n6.3.2026, 10:16:09\n\n${reply}`,
    '--- \nPowered by [An exporter](https://example.com)',
  ];
  const { chat, said } = await imported(page.join('\n\n'), 'tea.md');
  const at = (second) => new Date(2026, 2, 6, 10, 16, second).toISOString();
  expect(said).toEqual(['user: A dialogue?', `assistant: ${reply}`]);
  expect(chat).toMatchObject({
    title: 'Tea',
    agent: 'claude',
    date: at(0),
    messages: [{ time: at(7) }, { time: at(9) }],
  });
});

test('a date above a chat or in a prompt takes nothing with it', async () => {
  expect(await read('User: 2026-03-06 10:16 in UTC?\nAssistant: 2026-03-06 15:16')).toHaveLength(2);
  expect(await read('Date: 2026-03-06\nUser: Which glue?\nAssistant:\nContact cement.')).toEqual(SAID);
  expect(await read('User:\n2026-03-06 10:16\nWhich day?\nAssistant:\nFriday.')).toEqual([
    'user: 2026-03-06 10:16\nWhich day?',
    'assistant: Friday.',
  ]);
});

test('words that look like a page’s own are kept where that page has none', async () => {
  expect(await read('You said: Hi\nHi again, at\n10:30\nChatGPT said: Hello')).toEqual([
    'user: Hi\nHi again, at\n10:30',
    'assistant: Hello',
  ]);
});

test('a page’s code button becomes a fence', async () => {
  const [, reply] = await read('A\nChatGPT said:\nTry:\npython\nCopy code\nif x:\n    go()\nThat is all.');
  expect(reply).toBe('assistant: Try:\n```python\nif x:\n    go()\n```\n\nThat is all.');
});

test('text with no speakers is kept whole', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(
        fc.constantFrom('Note: oak', '[a](b)', '# Title', 'User: only one side', '好', '```', 'Copy code'),
        { minLength: 1 },
      ),
      async (lines) => {
        expect(await read(lines.join('\n'))).toEqual([`user: ${lines.join('\n')}`]);
      },
    ),
  ));

test('in a folder or archive, only transcripts become chats', async () => {
  const dialogue = 'User: Which glue?\nAssistant: Contact cement.\n';
  const { all, report } = await imported(
    zipOf({
      'glue.md': `# Glue\n\n${dialogue}`,
      'README.md': dialogue,
      'prompts.py': dialogue,
      'notes.txt': 'Buy glue.',
      'faq.md': 'Q: Why?\nA: Because.',
      'tsconfig.json': '{ "a": 1, // a comment\n}',
      'letter.docx': await zipOf({ 'word/document.xml': '<w/>' }),
      blob: Buffer.from([0, 1, 2, 3, 200]),
    }),
  );
  expect([all.map(saidIn), all[0].title, report.failed, report.ignored.length]).toEqual([
    [SAID],
    'Glue',
    [],
    7,
  ]);
});

test.each([
  ['a binary file', Buffer.from([0x89, 0x50, 0, 1, 2]), 'not text'],
  ['another encoding', Buffer.from('User: Café?\nAssistant: Oui.', 'latin1'), 'Save it again as UTF-8'],
  [
    'JSON in another encoding',
    Buffer.from('[{"role":"user","content":"Café?"}]', 'latin1'),
    'Save it again as UTF-8',
  ],
])('%s is refused with its cause', async (_what, bytes, cause) => {
  expect((await imported(bytes, 'chosen')).report).toMatchObject({
    added: 0,
    failed: [{ reason: expect.stringContaining(cause) }],
  });
});

test('text named as JSON is a failure, not a note', async () => {
  expect((await imported('Access denied', 'conversations.json')).report).toMatchObject({
    added: 0,
    failed: [{}],
  });
});

test('aider: each run is a chat, and its own lines are told from a reply’s', async () => {
  const reply =
    '#### A heading\n\n> A quotation\n\n```\n#### code  \n# aider chat started at 2026-01-01 00:00:00\n```';
  const history = [
    '# aider chat started at 2026-01-02 03:04:05',
    '> aider --message one\ntwo  \n> Main model: sonnet with diff edit format  ',
    '#### <blank>  ',
    '#### Rename it  \n#### everywhere  ',
    reply,
    '> Applied edit to\na.py  ',
    '# aider chat started at 2026-01-03 03:04:05',
    '#### /exit  \n',
  ].join('\n\n');
  const { report, chat, said, importing } = await imported(history, 'history.md');
  expect(said).toEqual(['user: Rename it\neverywhere', `assistant: ${reply}`]);
  expect([report.empty, chat.messages[1].model, chat.date]).toEqual([
    1,
    'sonnet',
    new Date(2026, 0, 2, 3, 4, 5).toISOString(),
  ]);
  expect(await importing(history.replaceAll('\n', '\r'), 'copy.md')).toMatchObject({
    added: 0,
    unchanged: 1,
  });
});

const LONG_LINK = `https://chatgpt.com/g/g-p-${'a'.repeat(60)}/c/${'b'.repeat(36)}`;
const exported = (created, ...turns) =>
  [
    `# Glue\n\n**Created:** ${created}  \n**Exported:** ${created}  \n**Link:** [${LONG_LINK}](${LONG_LINK})  `,
    ...turns,
  ].join('\n\n');

test.each([
  ['6/9/2026 11:28:55', '9/06/2026, 11:28:56', '09/06/2026, 11:29:00 · gpt-6-thinking', '> Thought for 6s'],
  ['6/9/2026 11:28:55', '\n> 6/9/2026 11:28:56', '\n> 6/9/2026 11:29:00', '> **Thinking steps**\n>\n> Hm'],
  [
    '2026/6/9 11:28',
    '9.6.2026, 11:28:56',
    '9.6.2026, 11:29:00',
    '````plaintext\nThought process\n\nHm\n````',
  ],
])(
  'an extension’s chat of %s, asked at %j, has its times and only its words',
  async (created, asked, answered, thought) => {
    const file = exported(
      created,
      `## Prompt:\n${asked}\n\nWhich glue?`,
      `## Response:\n${answered}\n\n${thought}\n\nContact cement.`,
      'Powered by Gemini Exporter (https://example.com)',
    );
    const { said, chat } = await imported(file, 'glue.md');
    expect(said).toEqual(SAID);
    expect(chat.messages.map(({ time }) => new Date(time))).toEqual([
      new Date(2026, 5, 9, 11, 28, 56),
      new Date(2026, 5, 9, 11, 29),
    ]);
    expect(chat.messages[1].model).toBe(answered.split(' · ')[1]);
  },
);

test('an extension’s header is no prompt, though the first label is missing and the day comes first', async () => {
  const file = exported(
    '20/11/2026 19:25:56',
    'Which glue?',
    '## Response:\nContact cement.',
    '## Prompt:\nThanks',
  );
  const { said, chat } = await imported(file, 'glue.md');
  expect(said).toEqual([...SAID, 'user: Thanks']);
  expect(chat).toMatchObject({ title: 'Glue', date: new Date(2026, 10, 20, 19, 25, 56).toISOString() });
});

test('Perplexity’s Markdown is read under front matter', async () => {
  const logo = '<img src="https://r2cdn.perplexity.ai/logo.png"/>';
  expect(await read(`---\ntags: a\n---\n\n${logo}\n\n# Which glue?\n\nContact cement.`)).toEqual(SAID);
});

test('AI Chat Exporter’s earlier files have deeper headings, and may name the speaker', async () => {
  const file = [
    '---\ntitle: Glue\nexporter: 2.4.0\ndate: 2025-07-12T14-47-00-UTC+0800\n---',
    '- [1: Which glue?](#chat-1)',
    '### chat-1\n\n> Which glue?\n\n###### AI said:\n\nContact cement.\n\n___\n###### [top](#table-of-contents)',
  ].join('\n\n');
  const { said, chat } = await imported(file, 'glue.md');
  expect([said, chat.date]).toEqual([SAID, '2025-07-12T06:47:00.000Z']);
});

test('a time’s tag is no part of a message, though another has none', async () => {
  const tag = '<time datetime="2025-02-01T18:04:12Z">03:04</time>';
  expect(await read(`#### You:\n${tag}\n\nWhich glue?\n\n#### ChatGPT:\nContact cement.`)).toEqual(SAID);
});
