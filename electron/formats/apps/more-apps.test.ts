import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { importPaths } from '../../features/import/import-paths';
import { imported, saidIn } from '../../features/import/test-support';
import { scratchLibrary } from '../../store/test-support';
import { fakeKey, jsonl } from '../agents/test-support';
import { PNG, zipOf } from '../test-support';
import { EXPORTS, KEY, TIME } from './test-support';

const ASKED = ['user: Which glue?', 'assistant: Hide glue.'];
const byTitle = (chats) => Object.fromEntries(chats.map((chat) => [chat.title, saidIn(chat)]));
const others = (chat) => chat.messages.length - saidIn(chat).length;

test.each(Object.entries(EXPORTS))(
  '%s gives what was said, and no key',
  async (name, { content, ...facts }) => {
    const file = name.endsWith('.jsonl') ? jsonl(...content) : content;
    const { report, chat, said, library, importing } = await imported(file, name);
    expect([report.added, report.failed, said]).toEqual([1, [], ASKED]);
    expect({ ...chat, branches: others(chat) }).toMatchObject({
      title: 'Glue',
      date: TIME,
      branches: 0,
      ...facts,
    });
    expect(await importing(await zipOf({ [`a/${name}`]: file }), 'a.zip')).toMatchObject({
      unchanged: 1,
      failed: [],
    });
    const stored = readdirSync(library.root, { recursive: true, withFileTypes: true }).filter((each) =>
      each.isFile(),
    );
    expect(stored.map((each) => readFileSync(join(each.parentPath, each.name))).join()).not.toContain(KEY);
  },
);

test('a backup without chats is named, and in a zip is no failure', async () => {
  const settings = { exportType: 'settings', state: { settings: { key: KEY } } };
  expect((await imported(settings)).report.failed).toMatchObject([
    { reason: expect.stringMatching(/LobeChat.*no chats/) },
  ]);
  const { report, chat } = await imported(
    zipOf({
      'data.json': { data: { chats: { chunks: ['chunks/1.json'] }, folders: [{ id: 'f', title: 'Shed' }] } },
      'chunks/1.json': EXPORTS['typingmind.json'].content.data.chats,
    }),
  );
  expect([report.failed, chat.project]).toEqual([[], 'Shed']);
});

test('a chat that was renamed in its app is still the same chat', async () => {
  const { content } = EXPORTS['typingmind.json'];
  const { importing } = await imported(content);
  expect(await importing(JSON.stringify(content).replace('"Glue"', '"Paste"'), 'b.json')).toMatchObject({
    added: 0,
  });
});

test('Chatbox: each thread is a chat that keeps its place when it is put away, and pictures come too', async () => {
  const says = (id, role, text, ...more) => ({ id, role, contentParts: [{ type: 'text', text }, ...more] });
  const first = [
    says('1', 'user', 'Oak?', { type: 'image', storageKey: 'k' }),
    says('2', 'assistant', 'Yes.'),
  ];
  const { chat, importing, chats } = await imported(
    zipOf({
      'manifest.json': { resources: [{ path: 'resources/a', originalStorageKeys: ['k'] }] },
      'resources/a': PNG,
      'sessions/s/session.json': { id: 's', name: 'Wood', messages: first },
    }),
  );
  expect(chat.messages[0].attachments).toMatchObject([{ media_type: 'image/png', file: expect.any(String) }]);
  const later = {
    id: 's',
    name: 'Trees',
    threads: [{ name: 'Wood', messages: first }],
    messages: [says('3', 'user', 'Ash?')],
  };
  await importing({ 'chat-sessions': [later] }, 'b.json');
  expect(byTitle(await chats())).toEqual({ Wood: ['user: Oak?', 'assistant: Yes.'], Trees: ['user: Ash?'] });
});

test('Grok: files, citations and the model of an older export', async () => {
  const card = '<grok:render card_id="c" type="x"><argument name="citation_id">1</argument></grok:render>';
  const responses = [
    {
      response_id: '1',
      sender: 'human',
      message: 'Oak?',
      file_attachments: ['f'],
      metadata: { requestModelDetails: { modelId: 'grok-3' } },
    },
    {
      response_id: '2',
      sender: 'assistant',
      message: `Yes.${card}`,
      card_attachments_json: ['{"id":"c","url":"https://example.com"}', '{'],
    },
  ].map((response) => ({ response }));
  const { chat } = await imported(
    zipOf({
      'u/prod-grok-backend.json': { conversations: [{ conversation: { conversation_id: 'g' }, responses }] },
      'u/prod-mc-asset-server//f/content': PNG,
    }),
  );
  expect(chat.messages).toMatchObject([
    { attachments: [{ media_type: 'image/png' }] },
    { content: 'Yes.', model: 'grok-3', sources: [{ url: 'https://example.com' }] },
  ]);
});

test('Copilot: chats are told by title, in any of its tables and however they were sorted', async () => {
  const rows = [
    '3/14/2026 9:00:05 +01:00;"Yes;\n""sure""";AI;Wood',
    '3/14/2026 9:00:05 +01:00;Oak?;Human;Wood',
    '3/14/2026 9:00:03 +01:00;A cat.;AI;Picture',
    '3/14/2026 9:00:03 +01:00;;Human;Picture',
    '3/14/2026 9:00:01 +01:00;Hello;AI;Wood',
    '3/14/2026 9:00:01 +01:00;Hi;User;Wood',
  ];
  for (const order of [rows, rows.toReversed()]) {
    const { all } = await imported(
      ['Mine', 'CreatedAt;MessageContent;Author;ChatName', ...order].join('\r\n'),
      'a.csv',
    );
    expect(byTitle(all)).toEqual({
      Wood: ['user: Hi', 'assistant: Hello', 'user: Oak?', 'assistant: Yes;\n"sure"'],
      Picture: ['user: ', 'assistant: A cat.'],
    });
    expect(all.map(({ date }) => date)).toContain('2026-03-14T08:00:01.000Z');
  }
  const prompts = await imported(
    'Timestamp,ClientApp,Prompt\n2026-01-02T03:04:05,Paint,A cat\n,Paint,A dog\n,Paint,"Cut',
    'a.csv',
  );
  expect([Object.keys(byTitle(prompts.all)).sort(), prompts.report.failed.length]).toEqual([
    ['A cat', 'A dog'],
    1,
  ]);
});

test('Perplexity: an answer keeps its own rules and headings, and footnotes become links', async () => {
  const page = [
    '<img src="https://r2cdn.perplexity.ai/logo.png"/>',
    '# Oak \\& ash?\n\nYes.\n\n---\n\n# Why\n\nHard.[^1_1]\n<span style="display:none">[^1_2]</span>',
    '<div align="center">⁂</div>\n\n[^1_1]: https://example.com/a\n\n[^1_2]: notes.md',
    '---\n\n# Elm?\n\nNo.\n\n---\n\n# Fir?\n\nNo.',
  ];
  expect((await imported(page.join('\n\n'), 'a.md')).said).toEqual([
    'user: Oak & ash?',
    'assistant: Yes.\n\n---\n\n# Why\n\nHard.[[1]](<https://example.com/a>)',
    ...['user: Elm?', 'assistant: No.', 'user: Fir?', 'assistant: No.'],
  ]);
});

test('SpecStory: secrets are redacted, and a file that was cut short adds nothing', async () => {
  const whole = `${EXPORTS['specstory.md'].content}\n_**Agent (m)**_\n\nUse ${fakeKey()}\n`;
  const short = whole.slice(0, whole.lastIndexOf('_**Agent'));
  for (const [a, b] of [
    [whole, short],
    [short, whole],
  ]) {
    const { all } = await imported(
      zipOf({ 'shed/.specstory/history/a.md': a, 'shed/.specstory/history/b.md': b }),
    );
    expect(all.map((chat) => [chat.project, others(chat), ...saidIn(chat)])).toEqual([
      ['shed', 0, ASKED[0], `${ASKED[1]}\n\nUse [redacted]`],
    ]);
  }
});

test('llm: its Markdown and its JSON are one chat', async () => {
  const { importing } = await imported(EXPORTS['llm.md'].content, 'a.md');
  expect(await importing(EXPORTS['llm.json'].content, 'a.json')).toMatchObject({ added: 0, unchanged: 1 });
});

test('llm: a conversation goes on from its database’s older tables into the newer', async () => {
  const { library, write, chats } = await scratchLibrary();
  const path = write('logs.db', '');
  using database = new DatabaseSync(path);
  database.exec(`
    CREATE TABLE _llm_migrations (name);
    CREATE TABLE responses (id, conversation_id, model, prompt, response, datetime_utc);
    CREATE TABLE turns (id, thread_id, parent_message_hash, model, resolved_model, datetime_utc);
    CREATE TABLE turn_search (turn_id, prompt, response);
    INSERT INTO responses VALUES ('1', 'c', 'm', 'Which glue?', 'Hide glue.', '2026-03-14T09:00:00');
    INSERT INTO turns VALUES ('2', 'c', 'h', 'm', NULL, '2026-03-14T09:01:00+00:00');
    INSERT INTO turn_search VALUES ('2', 'Hot?', 'Yes.');`);
  await importPaths(library, [path]);
  expect((await chats()).map((chat) => [chat.date, ...saidIn(chat)])).toEqual([
    [TIME, ...ASKED, 'user: Hot?', 'assistant: Yes.'],
  ]);
});

test.each(Object.keys(EXPORTS).filter((name) => name.endsWith('.md')))(
  '%s is read with spaces at the ends of its lines',
  async (name) => {
    const { chat } = await imported(EXPORTS[name].content.replace(/(?<=---|```)\n/g, ' \n'), name);
    expect([chat.agent, ...saidIn(chat)]).toEqual([EXPORTS[name].agent, ...ASKED]);
  },
);

test('Copilot’s table is read after a spreadsheet has turned its times into numbers', async () => {
  const { chat, said } = await imported(
    'Conversation, Time, Author, Message\nGlue, 46095.375, Human, "Oak, then?"',
    'a.csv',
  );
  expect([chat.date, ...said]).toEqual([TIME, 'user: Oak, then?']);
});

test('notes that only look like NextChat’s Markdown are passed over', async () => {
  const { report } = await imported(
    zipOf({
      'a.md': '# Notes\n\n## Plan:\nA\n\n## Using ChatGPT:\nB',
      'b.json': EXPORTS['nextchat.json'].content,
    }),
  );
  expect([report.added, report.ignored.length]).toEqual([1, 1]);
});
