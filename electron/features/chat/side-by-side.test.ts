import { expect, test } from 'vitest';
import { messageLink } from '#shared/chat/message-link';
import { activePath } from '#shared/chat/tree';
import { versionsAfter } from '#shared/chat-versions';
import { buildContext } from '#shared/context/build-context';
import { losesQuotations, outlineOf } from '#shared/context/outline';
import { newChat } from '../../store/chats/new-chat';
import { addLogEntries } from '../../store/privacy/daily-log';
import { recoverReplies, writeCheckpoint } from '../../store/replies/checkpoints';
import { chatFrom, historyOf } from '../../store/test-support';
import { memorySection } from '../memory/chat-memory';
import { loadMemory } from '../memory/load-memory';
import { addressOn, chatting, startMock } from './test-support';

const OWN = { provider: 'p', model: 'own' };
const [SLOW, OTHER] = [
  { provider: 'p', model: 'slow' },
  { provider: 'q', model: 'other' },
];

/** Each model answers with its name, `slow` only once released, and `broken` never. */
async function setUp() {
  const mock = await startMock();
  mock.on({ predicate: () => true }, ({ model }) => ({ content: `From ${model}` }));
  const { promise: held, resolve: release } = Promise.withResolvers();
  const chats = await chatting({
    kind: 'compatible',
    model: OWN.model,
    baseUrl: addressOn(mock, 'compatible'),
    sections: (chat, info, library) =>
      memorySection({ loadMemory: async (...asked) => loadMemory(library, ...asked) })(chat, info),
    answer({ body }, { signal }) {
      if (body?.model === 'broken') return Response.json({ error: { message: 'No' } }, { status: 401 });
      if (body?.model !== 'slow') return undefined;
      signal.addEventListener('abort', () => release());
      return held;
    },
  });
  return {
    ...chats,
    release: () => release(),
    bodyFor: (model) => chats.sent.findLast(({ body }) => body.model === model).body,
    shown: async (chat) => activePath(await chats.read(chat)).map(({ content }) => content),
    async have(history, fields) {
      const chat = chatFrom({ id: newChat('').id, title: 'Old', history, ...fields });
      await chats.store.create(chat);
      return chat;
    },
  };
}

test('one prompt gets a version from each model, in the order chosen, and the chat follows its own', async () => {
  const { start, until, turns, release, replyIn, read, shown, bodyFor } = await setUp();
  const chat = await start('Hello', { alongside: [SLOW, { provider: 'p', model: 'broken' }, OTHER] });
  await until(() => turns.live().length === 1);
  release();
  await replyIn(chat);
  const saved = await read(chat);
  const { prompt, versions } = versionsAfter(saved, saved.messages[0].id);
  expect(prompt).toBe('Hello');
  expect(versions.map(({ messages: [reply], isShown }) => [reply.model, reply.status, isShown])).toEqual([
    ['own', undefined, true],
    ['slow', undefined, false],
    ['broken', 'failed', false],
    ['other', undefined, false],
  ]);
  expect(versions[1].messages[0].seconds).toBeGreaterThan(0);
  expect([await shown(chat), saved.settings.model]).toEqual([['Hello', 'From own'], OWN]);
  expect(['own', 'other'].map((model) => bodyFor(model).tools)).toEqual([undefined, undefined]);
});

test.each([false, true])(
  'continuing with one stops the rest and keeps them (temporary: %s)',
  async (temporary) => {
    const { start, until, turns, read, shown } = await setUp();
    const chat = await start('Hello', { alongside: [SLOW, OTHER], temporary });
    await until(() => turns.live().length === 1);
    await turns.choose(chat, (await read(chat)).messages.find(({ model }) => model === 'other').id, OTHER);
    const { settings, messages } = await read(chat);
    expect([await shown(chat), settings.model, turns.live()]).toEqual([['Hello', 'From other'], OTHER, []]);
    expect(messages.map(({ status }) => status)).toEqual([undefined, undefined, undefined, 'stopped']);
  },
);

test('an old prompt is tried with what preceded it, though the focus has moved on, and the chat stays', async () => {
  const { have, turns, replyIn, read, shown, bodyFor, store } = await setUp();
  const texts = ['One', '1', 'Left out', '-', 'Two', '2', 'Three', '3'];
  const { id, messages } = await have(historyOf(...texts), { settings: { model: OWN } });
  await store.edit(id, [
    { type: 'mark', message: messages[2].id, marks: { excluded: true } },
    { type: 'focus', after: messages[5].id },
  ]);
  const before = await read(id);
  const twice = await Promise.allSettled([1, 2].map(() => turns.tryOn(id, messages[4].id, [OTHER])));
  expect(twice.map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
  await replyIn(id);
  expect(bodyFor('other').messages.map(({ content }) => content)).toEqual(['One', '1', 'Two']);
  const after = await read(id);
  expect([await shown(id), after.settings, after.focus]).toEqual([texts, before.settings, before.focus]);
  expect(versionsAfter(after, messages[4].id).versions).toHaveLength(2);
});

test('a tried reply that a crash cut short does not take over the chat', async () => {
  const { have, library, shown, read } = await setUp();
  const { id, messages } = await have(historyOf('One', '1', 'Two', '2'));
  const message = { id: 'cut', parent: messages[0].id, role: 'assistant', content: 'Ha', time: '2030-01-01' };
  await writeCheckpoint(library, { chat: id, message, place: 'aside' });
  await recoverReplies(library);
  expect([await shown(id), (await read(id)).messages.length]).toEqual([['One', '1', 'Two', '2'], 5]);
});

test('notes and quotations that one provider was trusted with go to no other', async () => {
  const { have, library, read, start, replyIn, bodyFor } = await setUp();
  const source = await have(historyOf('Tree?', 'A medlar.'));
  await addLogEntries(library, { chat: source.id, provider: 'p', texts: ['Keeps bees'] });
  const passage = (text) => ({
    name: 'Old',
    media_type: 'text/plain',
    text,
    excerpt: { url: messageLink(source.id), number: 1 },
  });
  const found = JSON.stringify({ results: [{ id: source.id, title: 'Old', text: 'A medlar.' }] });
  const { id } = await have([
    { role: 'user', content: 'Which was it?', attachments: [passage('Earlier passage')] },
    { role: 'assistant', content: '', ...OWN, tool_calls: [{ id: 'c', name: 'search', arguments: '{}' }] },
    { role: 'tool', content: found, name: 'search', tool_call_id: 'c' },
    { role: 'assistant', content: 'Found it.', ...OWN },
  ]);
  // The window says so beforehand, and only while a quotation would be sent.
  const outline = outlineOf(await read(id));
  const warns = (provider, focus = 0) =>
    losesQuotations(outline, buildContext({ ...outline, focus }).send, provider);
  expect([warns('p'), warns('q'), warns('q', 4)]).toEqual([false, true, false]);

  await replyIn(await start('And?', { chat: id, files: [passage('Chosen now')], alongside: [OTHER] }));
  const heard = (model) =>
    ['Keeps bees', 'medlar', 'Earlier passage', 'Chosen now', 'Found it.'].filter((text) =>
      JSON.stringify(bodyFor(model)).includes(text),
    );
  expect(heard('own')).toHaveLength(5);
  expect(heard('other')).toEqual(['Chosen now', 'Found it.']);
});

test('versions of a prompt are compared with their answers, and without what followed', () => {
  const history = historyOf('Old', 'A', 'Later', 'B').map((each, n) => ({ ...each, id: `m${n}` }));
  const branches = [
    { id: 'n0', parent: null, role: 'user', content: 'New' },
    { id: 'n1', parent: 'n0', role: 'assistant', content: 'C' },
  ];
  const { versions } = versionsAfter(chatFrom({ history, branches }), null);
  expect(versions.map(({ messages }) => messages.map(({ content }) => content))).toEqual([
    ['Old', 'A'],
    ['New', 'C'],
  ]);
});
