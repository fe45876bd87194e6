import { expect, test } from 'vitest';
import { compacting } from '../../models/summaries/test-support';
import { addressOn, startMock } from './test-support';

const LONG = Array.from({ length: 12 }, (_, n) => `Turn ${n}. ${'word '.repeat(300)}`);
const settings = { model: { provider: 'p', model: 'm' } };

async function checked(overrides) {
  const mock = await startMock();
  mock.onMessage(/./, { content: 'The gist of it all.' });
  const setUp = await compacting(LONG, {
    kind: 'compatible',
    baseUrl: addressOn(mock, 'compatible'),
    model: 'm',
    overrides,
    isChecked: true,
  });
  const send = (caller) => setUp.turns.send({ chat: setUp.chat, text: 'Next', files: [], settings }, caller);
  return { ...setUp, send };
}

test('a dear prompt is not saved or sent unless someone agrees', async () => {
  const { send, sent, read, chat, replyIn } = await checked({
    contextWindow: 1e6,
    input: 1000,
    output: 1000,
  });
  await expect(send()).rejects.toThrow('To make it cheaper');
  expect([sent, (await read(chat)).messages.length]).toEqual([[], LONG.length]);
  await send({ ask: async ({ kind }) => (kind === 'cost' ? 'send' : 'cancel'), tell() {} });
  expect((await replyIn(chat)).content).toBe('The gist of it all.');
});

test('a chat that is too long is summarised before its prompt, whoever sends that', async () => {
  const { send, read, chat, replyIn } = await checked({ contextWindow: 4096, input: 0, output: 0 });
  const told = [];
  await send({ ask: async () => 'summarise', tell: (name) => told.push(name) });
  expect((await replyIn(chat)).status).toBeUndefined();
  expect([(await read(chat)).summaries.length, told.includes('context.compacted')]).toEqual([1, true]);
});

test('a prompt whose page has gone during the summary is not sent, and leaves the chat free', async () => {
  const { send, read, chat, replyIn } = await checked({ contextWindow: 4096, input: 0, output: 0 });
  const told = [];
  const caller = { ask: async () => 'summarise', tell: (name) => told.push(name) };
  await expect(send({ ...caller, isGone: () => told.length > 0 })).rejects.toMatchObject({ code: 'stopped' });
  expect((await read(chat)).messages).toHaveLength(LONG.length);
  await send(caller);
  expect((await replyIn(chat)).content).toBe('The gist of it all.');
});

test('two answers to one prompt can be under way at once, and both are kept', async () => {
  const mock = await startMock();
  mock.onMessage(/./, { content: 'Yes.' });
  const gate = Promise.withResolvers();
  const answer = ({ body }) => body && gate.promise;
  const { turns, chat, ids, read, replyIn } = await compacting(['Why?'], {
    kind: 'compatible',
    baseUrl: addressOn(mock, 'compatible'),
    model: 'm',
    answer,
  });
  await turns.retry(chat, ids[0], settings);
  await turns.retry(chat, ids[0], settings);
  expect(new Set(turns.live().map(({ turn }) => turn)).size).toBe(2);
  gate.resolve();
  await replyIn(chat);
  expect((await read(chat)).messages.slice(1)).toMatchObject(
    Array(2).fill({ parent: ids[0], content: 'Yes.' }),
  );
});
