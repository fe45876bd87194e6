import { expect, test } from 'vitest';
import { editChat } from '../../store/library/save';
import { addressOn, chatting, startMock } from '../chat/test-support';
import { memorySection } from './chat-memory';
import { saveNote } from './edit-notes';
import { factsIn, noteWhatMatters } from './note-chat';
import { saveSummary } from './summary-record';
import { memoryFunctions } from './worker-functions';

const model = { provider: 'p', model: 'small' };

async function chattingWithMemory() {
  const mock = await startMock();
  mock.onMessage('worth remembering', { content: '- Grows basil.' });
  mock.onMessage('Open threads', { content: '## Decisions' });
  mock.onMessage(/./, { content: 'Yes.' });
  const chats = await chatting({
    kind: 'compatible',
    baseUrl: addressOn(mock, 'compatible'),
    model: model.model,
    overrides: { contextWindow: 2000 },
    sections: (chat, info) => memorySection(memory)(chat, info),
  });
  const memory = Object.fromEntries(
    Object.entries(memoryFunctions).map(([name, work]) => [
      name,
      async (...rest) => work(chats.library, ...rest),
    ]),
  );
  const job = async (chat, scope) => ({
    chat,
    model,
    messages: await memory.messagesToRead(chat, scope),
    signal: new AbortController().signal,
  });
  return { ...chats, memory, job, lastSent: () => JSON.stringify(chats.sent.at(-1).body) };
}

test('memory follows the system prompt, within a quarter of a small window', async () => {
  const { library, ask, sent, requests } = await chattingWithMemory();
  await saveNote(library, 'memory/MEMORY.md', '', '- A lasting fact.\n'.repeat(1000));
  await ask('Hello', { settings: { system: 'Be brief.' } });
  const { content } = sent[0].body.messages[0];
  expect(content).toMatch(/^Be brief\.\n\n# Memory.*A lasting fact\.$/s);
  expect(content.length).toBeLessThan(2020);
  const [{ detail }] = await requests.sections({ settings: { model } });
  expect(detail).toMatch(/^Loaded \(1 file\): MEMORY\.md\. About [\d,]+ tokens of MEMORY\.md did not fit\.$/);
});

test('a turn gets its own provider’s log entries, though the chat is switched as it starts', async () => {
  const { library, ask, memory, requests } = await chattingWithMemory();
  const { chat: other } = await ask('Hello');
  await memory.addLogEntries({ chat: other, provider: 'p', texts: ['Keeps bees.'] });
  await memory.addLogEntries({ chat: other, provider: 'q', texts: ['Keeps wasps.'] });
  const { chat, parent } = await ask('Hello');
  await editChat(library, chat, [{ type: 'settings', settings: { model: { ...model, provider: 'q' } } }]);
  const { system } = (await requests.forTurn(chat, parent, model)).settings;
  expect(system.match(/bees|wasps/g)).toEqual(['bees']);
});

test('noting uses no tools, skips excluded exchanges, and does not repeat itself', async () => {
  const chats = await chattingWithMemory();
  const { ask, library, job, lastSent, read, sent } = chats;
  const { chat, id } = await ask('A walrus');
  await ask('Basil?', { chat });
  await editChat(library, chat, [{ type: 'mark', message: id, marks: { excluded: true } }]);

  const entries = await noteWhatMatters(chats, await job(chat, 'focus'));
  expect(entries).toMatchObject([{ chat, text: 'Grows basil.' }]);
  expect((await read(chat)).messages.at(-1).noted).toEqual(entries);
  expect(lastSent()).not.toMatch(/walrus|"tools"/);
  expect(await noteWhatMatters(chats, await job(chat, 'focus'))).toEqual([]);
  expect(lastSent()).toContain('Already noted: Grows basil.');

  await editChat(library, chat, [{ type: 'set', fields: { private: true } }]);
  const calls = sent.length;
  expect(await noteWhatMatters(chats, await job(chat, 'focus'))).toEqual([]);
  expect(sent).toHaveLength(calls);
});

test('a summary reads a chat larger than the window, and keeps its project and privacy', async () => {
  const chats = await chattingWithMemory();
  const { ask, library, job, read, sent, memory } = chats;
  const { chat, id } = await ask(`First ${'word '.repeat(1200)}`);
  await editChat(library, chat, [
    { type: 'focus', after: id },
    { type: 'set', fields: { title: 'Herbs', project: 'garden', private: true } },
  ]);
  await ask(`${'word '.repeat(1200)}Last`, { chat });
  const record = await saveSummary(chats, await job(chat, 'whole'), () => memory.headOf(chat));
  expect(JSON.stringify(sent.slice(2).map(({ body }) => body))).toMatch(/First.*notes-so-far.*Last/);
  expect(await read(record)).toMatchObject({
    kind: 'summary',
    summary_of: chat,
    title: 'Summary of Herbs',
    project: 'garden',
    private: true,
    messages: [{ content: '## Decisions' }],
  });
});

test.each([
  ['Sure:\n* One\n2. Two\n• Three\nHope that helps.', ['One', 'Two', 'Three']],
  ['The user keeps bees.', ['The user keeps bees.']],
  ['**NONE**.', []],
  ['- None', []],
  ['You are a helpful AI named Smol, trained by its makers', []],
  ['User: I keep bees.\nAssistant: How many hives?', []],
  ['Your hives:\n```\n- 4 April\n```', []],
])('the facts in %j', (answer, facts) => {
  expect(factsIn(answer, 'User: I keep bees.\n\nAssistant: How many hives?')).toEqual(facts);
});
