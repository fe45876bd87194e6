import { join } from 'node:path';
import { expect, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { applyEdit } from '#shared/chat-edit';
import { emptyReport } from '#shared/import-report';
import { sessionChat } from '../../formats/agents/session';
import { claude, codex, gemini, jsonl } from '../../formats/agents/test-support';
import { toChat } from '../../formats/reading/to-chat';
import { chatgptConversation } from '../../formats/test-support';
import { chatFileText } from '../../store/chats/codec';
import { mergeChat, mergeCopies } from '../../store/chats/merge';
import { createChat } from '../../store/library/save';
import { editByHand, historyOf, scratchLibrary } from '../../store/test-support';
import { hashOf } from '../../system/hash';
import { capturePass, takeMadePrivate } from '../capture/pass';
import { enableCapture } from '../capture/switches';
import { scratchMachine } from '../capture/test-support';
import { importPaths } from './import-paths';
import { Intake } from './intake';

const file = { modified: new Date('2027-01-02T09:00:00Z') };
const NOW = '2027-02-01T00:00:00.000Z';
const textsOf = (chat) => activePath(chat).map(({ content }) => content);

/** A session as an earlier reader stored it, from `[text, id]` by turns. */
async function misread(agent, id, turns, more = {}) {
  const said = turns.map(([text, id, role], at) => ({
    text,
    id,
    role: role ?? (at % 2 ? 'assistant' : 'user'),
  }));
  return { ...(await sessionChat(agent, { id, said }, file)).chat, ...more };
}

/** Imports twice, since the second time must change nothing. */
async function mended(old, content, name = 'session.jsonl') {
  const { library, importing, chats } = await scratchLibrary();
  await createChat(library, old);
  expect(await importing(content, name)).toMatchObject({ added: 0, failed: [] });
  expect(await importing(content, name)).toMatchObject({ added: 0, updated: 0 });
  const [chat] = await chats();
  return chat;
}

test('what nobody said goes, what the user did stays, and no older copy undoes either', async () => {
  const shell = gemini.shell('s', 'cat .env', 'CONTENTS');
  const copies = gemini.compressed('Expanded FILE', 'Re One');
  let old = await misread('gemini-cli', 'g', [
    ['One', '1'],
    ['Re One', '1r'],
    ['Expanded FILE', copies[2].id],
    ['Re One', copies[3].id],
    [shell.content[0].text, 's'],
    ['Two', '2', 'user'],
    ['Re Two', '2r', 'assistant'],
  ]);
  old.messages[6].content = 'Corrected by hand';
  old = [
    { type: 'set', fields: { title: 'Mine' } },
    { type: 'mark', message: old.messages[2].id, marks: { pinned: true } },
    { type: 'focus', after: old.messages[3].id },
    { type: 'prompt', message: { id: 'own', role: 'user', content: 'My own' } },
  ].reduce((chat, edit) => applyEdit(chat, edit, NOW), old);
  const transcript = jsonl(
    gemini.header('g'),
    ...gemini.turn('1', 'One'),
    ...copies,
    shell,
    ...gemini.turn('2', 'Two'),
  );
  const chat = await mended(old, transcript);
  const elsewhere = await scratchLibrary();
  await elsewhere.importing(transcript, 'session.jsonl');
  await elsewhere.importing(chatFileText(old));
  const [restored] = await elsewhere.chats();
  expect(textsOf(restored)).toEqual(textsOf(chat));
  expect(restored.messages).toHaveLength(6);
  for (const each of [chat, mergeChat(chat, old), mergeChat(old, chat), mergeCopies(old, chat, old)]) {
    expect(textsOf(each)).toEqual(['One', 'Re One', '!cat .env', 'Two', 'Corrected by hand', 'My own']);
    expect(each.messages).toHaveLength(6);
    expect([each.title, each.focus.after, each.messages[0].pinned]).toEqual([
      'Mine',
      chat.messages[1].id,
      true,
    ]);
  }
});

test('a plan that was missed takes its place, and an automatic title and project are corrected', async () => {
  const cwd = '/work/shop/.claude/worktrees/fix';
  const turns = [
    ['/clear', 'c'],
    ['Plan it', 'u', 'user'],
    ['Shorter', 'v', 'user'],
    ['Done', 'd'],
  ];
  const old = await misread('claude-code', 'session-a', turns, { title: '/clear', cwd, project: 'fix' });
  const chat = await mended(
    old,
    jsonl(
      { ...claude.command('clear'), uuid: 'c', cwd },
      claude.user('Plan it', { uuid: 'u' }),
      claude.plan('Long plan'),
      claude.user('Shorter', { uuid: 'v' }),
      claude.plan('Short plan'),
      claude.reply('Done', { uuid: 'd' }),
    ),
  );
  expect(textsOf(chat)).toEqual(['/clear', 'Plan it', 'Long plan', 'Shorter', 'Short plan\n\nDone']);
  expect([chat.messages.length, chat.title, chat.project]).toEqual([5, 'Plan it', 'shop']);
});

test('a summary leaves a reply, but a source that shrank takes nothing', async () => {
  const old = await misread('codex', 'c', [['One'], ['Looking\n\nFound\n\nSUMMARY'], ['Two'], ['Yes']]);
  const opening = [
    codex.header('c'),
    codex.item('UserMessage', 'One'),
    codex.item('AgentMessage', 'Looking'),
  ];
  const summary = { ...codex.input('assistant', 'SUMMARY'), metadata: { compaction_output: true } };
  expect((await mended(old, jsonl(...opening))).messages).toEqual(old.messages);
  const chat = await mended(old, jsonl(...opening, codex.item('AgentMessage', 'Found'), summary));
  expect(chat.messages.map(({ content }) => content)).toEqual(['One', 'Looking\n\nFound', 'Two', 'Yes']);
});

test('the turns before a Codex fork come back above it, and it goes on growing', async () => {
  const { library, folder, write, chats } = await scratchLibrary();
  const turn = (text) => [codex.item('UserMessage', text), codex.item('AgentMessage', `Re ${text}`)];
  await createChat(library, await misread('codex', 'f', [['Two'], ['Re Two']]));
  write(
    'in/rollout-t.jsonl',
    jsonl(...[codex.header('t'), ...turn('One')].map((line, ordinal) => ({ ...line, ordinal }))),
  );
  const fork = [
    codex.header('f', { history_base: { thread_id: 't', end_ordinal_exclusive: 3 } }),
    ...turn('Two'),
  ];
  for (const lines of [fork, [...fork, codex.item('AgentMessage', 'More'), ...turn('Three')]]) {
    write('in/rollout-f.jsonl', jsonl(...lines));
    await importPaths(library, [join(folder, 'in')]);
  }
  // By itself, it says what it lacks and doubles nothing.
  const { report } = await importPaths(library, [join(folder, 'in/rollout-f.jsonl')]);
  expect([report.unchanged, report.failed.length]).toEqual([1, 1]);
  const chat = (await chats()).find(({ source_id }) => source_id === 'f');
  expect(textsOf(chat)).toEqual(['One', 'Re One', 'Two', 'Re Two\n\nMore', 'Three', 'Re Three']);
  expect(chat.messages).toHaveLength(6);
});

test('any reader’s chat is mended, but only once: after that a changed text is a second version', async () => {
  const { library, importing, chats } = await scratchLibrary();
  const messages = ['Area?', 'It is .'].map((content, at) => ({
    id: `a-${at}`,
    role: at ? 'assistant' : 'user',
    content,
  }));
  await createChat(library, toChat({ agent: 'chatgpt', sourceId: 'a', messages }, file).chat);
  for (const [reply, count] of [
    ['It is $r^2$.', 2],
    ['Who knows?', 3],
  ]) {
    await importing([chatgptConversation('a', 'Circles', ['Area?', reply])]);
    const [chat] = await chats();
    expect([chat.messages[1].content, chat.messages.length]).toEqual(['It is $r^2$.', count]);
  }
});

test('a secret that was let through goes, even where the chat’s id was made from it', async () => {
  const [prompt, date] = ['Run mysql -u root -pHunter22x now', '2026-03-01 10:00:00'];
  const messages = [
    { role: 'user', content: prompt },
    { role: 'assistant', content: 'Done.' },
  ];
  const old = toChat({ agent: 'aider', sourceId: `${date} ${hashOf(prompt)}`, date, messages }, file).chat;
  const chat = await mended(
    old,
    `# aider chat started at ${date}\n\n#### ${prompt}  \n\nDone.\n`,
    'history.md',
  );
  expect(textsOf(chat)).toEqual(['Run mysql -u root -p[redacted] now', 'Done.']);
  expect(JSON.stringify(chat)).not.toContain('Hunter22x');
});

test('a file that was taken for plain text, and cut at the wrong places, stays one chat', async () => {
  const { library, chats } = await scratchLibrary();
  const reading = (agent, ...texts) => toChat({ agent, title: 'Cafe', messages: historyOf(...texts) }, file);
  const old = reading(
    'text',
    'Exported today. Prompt: Show me. Response: Here.',
    'Hello',
    'A tea',
    'Large?',
  ).chat;
  await createChat(library, old);
  for (const expected of [{ updated: 1 }, { unchanged: 1 }]) {
    const report = emptyReport();
    const intake = new Intake(library, report);
    await intake.add(reading('chatgpt', 'Show me.', 'Here. Bot: Hello. User: A tea. Bot: Large?'), 'cafe.md');
    await intake.flush();
    expect(report).toMatchObject({ added: 0, ...expected });
  }
  const [chat] = await chats();
  expect([textsOf(chat), chat.messages.length]).toEqual([
    ['Show me.', 'Here. Bot: Hello. User: A tea. Bot: Large?'],
    2,
  ]);
});

test('capture joins a doubled session, and makes private one whose transcript has expired', async () => {
  const { library, write, chats } = await scratchMachine();
  const turns = [
    ['Tidy', '1'],
    ['Tidied', '2'],
    ['Date', '3'],
    ['Dated', '4'],
  ];
  const lines = turns.map(([text, uuid], at) => (at % 2 ? claude.reply : claude.user)(text, { uuid }));
  await createChat(library, await misread('claude-code', 'a', turns.slice(0, 2)));
  const copy = await misread('claude-code', 'b', turns);
  await createChat(library, applyEdit(copy, { type: 'set', fields: { tags: ['mine'] } }, NOW));
  await createChat(
    library,
    await misread('claude-code', 'gone', [
      ['/clear'],
      ['private chat', '', 'user'],
      ['Yes', '', 'assistant'],
    ]),
  );
  write(
    '.claude/projects/shop/a.jsonl',
    jsonl(...lines.slice(0, 2).map((line) => ({ ...line, sessionId: 'a' }))),
  );
  write(
    '.claude/projects/shop/b.jsonl',
    jsonl(...lines.map((line) => ({ ...line, sessionId: 'b', sessionKind: 'bg' }))),
  );
  await enableCapture(library, 'claude-code');
  await capturePass(library);
  const all = (await chats()).sort((a, b) => a.source_id.localeCompare(b.source_id));
  expect(all).toMatchObject([
    { source_id: 'a', tags: ['mine'] },
    { source_id: 'gone', private: true },
  ]);
  expect([textsOf(all[0]), takeMadePrivate(library)]).toEqual([['Tidy', 'Tidied', 'Date', 'Dated'], 1]);
});

test('a chat that had only its file’s date gets its own', async () => {
  const messages = historyOf('2026-03-01 10:00\n\nWhich glue?', '2026-03-01 10:01\n\nHide glue.');
  const old = toChat({ agent: 'text', title: 'Glue', messages }, file).chat;
  const [prompt, reply] = messages.map(({ content }) => content);
  const page = `# Glue\n\nLink: https://chatgpt.com/c/1\n\n## Prompt:\n${prompt}\n\n## Response:\n${reply}`;
  const chat = await mended(old, page, 'glue.md');
  expect([chat.date, ...textsOf(chat)]).toEqual([
    new Date(2026, 2, 1, 10).toISOString(),
    'Which glue?',
    'Hide glue.',
  ]);
});

/** As the first release stored a list of messages, or a text. */
function listed(texts, agent = 'openai-messages', id = hashOf(...texts)) {
  return { ...toChat({ agent, messages: historyOf(...texts) }, file).chat, id };
}

const TASK = '<task>\nTidy the shed\n</task>';
const CLINE = historyOf([{ type: 'text', text: TASK }], 'Reading.', 'DB_PASSWORD="a\tb"', 'Done.');
const STORY = '<!-- Generated by SpecStory -->\n\n_**User**_\n\nOak?';

test.each([
  ['a.json', CLINE, listed([TASK, 'Reading.', 'DB_PASSWORD="a\tb"'])],
  ['a.jsonl', jsonl(...CLINE), listed([TASK, 'Reading.'])],
])(
  'what was made of a file of Cline’s becomes private, and the chat comes in: %s',
  async (name, content, old) => {
    const { library, importing, chats } = await scratchLibrary();
    for (const chat of [old, listed([TASK, 'No.']), listed(['Oak?', 'Yes.'], 'text')])
      await createChat(library, chat);
    expect(await importing(content, name)).toMatchObject({ added: 1, madePrivate: 1, failed: [] });
    expect((await chats()).filter((chat) => chat.private)).toMatchObject([{ id: old.id }]);
    expect((await importing(content, name)).madePrivate).toBeUndefined();
  },
);

test('the note that was made of a file which now has a reader becomes private, and the chat comes in', async () => {
  const page = `${STORY}\n\n_**Agent**_\n\n<tool-use>PIN=1</tool-use>\n\nYes.`;
  const { library, importing, chats } = await scratchLibrary();
  const old = listed([page], 'text');
  await createChat(library, old);
  expect(await importing(page, 'a.md')).toMatchObject({ added: 1, madePrivate: 1, failed: [] });
  expect((await chats()).filter((chat) => chat.private)).toMatchObject([{ id: old.id }]);
  expect((await importing(page, 'a.md')).madePrivate).toBeUndefined();
});

const mistral = (role, content, second, chatId = 'c') => ({
  role,
  content,
  chatId,
  contentChunks: null,
  createdAt: `2026-01-02T03:04:0${second}Z`,
});

test('a Mistral chat that was taken for a plain list is put in order, before what the user added', async () => {
  const own = { type: 'prompt', message: { id: 'own', role: 'user', content: 'My own' } };
  const old = applyEdit(listed(['Two', 'Re Two', 'One', 'Re One']), own, NOW);
  const chat = await mended(
    old,
    [
      mistral('user', 'Two', 2),
      { ...mistral('assistant', 'Re Two', 3), canvas: [{ type: 'text/markdown', content: 'Cut.' }] },
      mistral('user', 'One', 0),
      mistral('assistant', 'Re One', 1),
    ],
    'a.json',
  );
  expect(textsOf(chat)).toEqual(['One', 'Re One', 'Two', 'Re Two\n\n**Canvas**\n\nCut.', 'My own']);
  expect(chat.messages).toHaveLength(5);
});

test('one chat that was made of several of Mistral’s becomes private', async () => {
  const { library, importing } = await scratchLibrary();
  await createChat(library, listed(['One', 'Re One', 'Two', 'Re Two']));
  const turns = (text) => [mistral('user', text, 0, text), mistral('assistant', `Re ${text}`, 1, text)];
  expect(await importing([...turns('One'), ...turns('Two')])).toMatchObject({ added: 2, madePrivate: 1 });
});

test('a TypingMind chat that was taken for a plain list is not doubled', async () => {
  const source = [{ chatTitle: 'Wood', createdAt: NOW, messages: historyOf('Oak?', 'Yes.') }];
  expect(await mended(listed(['Oak?', 'Yes.']), source, 'a.json')).toMatchObject({ title: 'Wood' });
});

test('a tool’s output that a list gave as a prompt is taken out', async () => {
  const texts = ['Look', 'Reading.', '<tool_response>Output</tool_response>', 'Done.'];
  const chat = await mended(listed(texts), historyOf(...texts), 'a.json');
  expect(chat.messages.map(({ content }) => content)).toEqual(['Look', 'Reading.', 'Done.']);
});

test('a title or project that was changed by hand outlasts a source that has only grown', async () => {
  const scratch = await scratchLibrary();
  const read = async (count, name) => {
    const chat_messages = Array.from({ length: count }, (_, at) => ({
      uuid: `m${at}`,
      sender: at % 2 ? 'assistant' : 'human',
      text: `Turn ${at}`,
      created_at: `2026-01-02T03:04:0${at}Z`,
    }));
    await scratch.importing({ uuid: 'c', name, project: { name: 'Shed' }, chat_messages });
    return (await scratch.chats())[0];
  };
  await read(2, 'Untitled');
  const { id, title } = await read(4, 'Wood');
  expect(title).toBe('Wood');
  await editByHand(scratch, id, (chat) => Object.assign(chat, { title: 'Mine', project: undefined }));
  const { project, ...chat } = await read(6, 'Wood');
  expect([chat.title, project, chat.messages.length]).toEqual(['Mine', undefined, 6]);
});
