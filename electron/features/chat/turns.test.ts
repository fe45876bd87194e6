import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { applyEdit } from '#shared/chat-edit';
import { faultOf } from '../../models/protocol/fault';
import { mergeCopies } from '../../store/chats/merge';
import { chatFrom, historyOf } from '../../store/test-support';
import { addressOn, chatting, startMock } from './test-support';
import { titleIn } from './titles';

async function setUp({ kind = 'compatible', ...more } = {}) {
  const mock = await startMock();
  mock.onMessage('Hello', { content: 'Hi.', usage: { prompt_tokens: 1000, completion_tokens: 100 } });
  mock.onMessage('a title', { content: '"A greeting"' });
  return { mock, ...(await chatting({ kind, model: 'gpt-4o', baseUrl: addressOn(mock, kind), ...more })) };
}
const refusal = (status, headers) => Response.json({ error: { message: 'Later' } }, { status, headers });

test('a reply reaches the windows in a few pieces, and one that opens midway gets each word once', async () => {
  const { mock, start, turns, events } = await setUp();
  const content = 'abcdefghij'.repeat(30);
  mock.onMessage('Recite', { content }, { chunkSize: 1, latency: 1 });
  await start('Recite');
  const deltas = () => events.filter(({ name }) => name === 'reply.delta').map((each) => each.content);
  const late = [];
  for (let [reply] = turns.live(); reply; [reply] = turns.live()) {
    late.push([reply.message.content, deltas().length]);
    await sleep(30);
  }
  expect(late.some(([text]) => text && text !== content)).toBe(true);
  for (const [text, seen] of late) expect(text + deltas().slice(seen).join('')).toBe(content);
  expect(deltas().length).toBeLessThan(content.length);
});

test('a fault that passes is retried, visibly, and leaves one reply', async () => {
  const refusals = [refusal(429, { 'retry-after': '0' }), refusal(529, { 'retry-after-ms': '1' })];
  const { ask, events, read } = await setUp({ answer: ({ body }) => body && refusals.shift() });
  const { chat, content, usage } = await ask('Hello');
  expect({ content, usage }).toEqual({ content: 'Hi.', usage: { input: 1000, output: 100, cost: 0.0035 } });
  expect(events.filter(({ name }) => name === 'reply.state').map(({ waiting }) => waiting?.reason)).toEqual([
    undefined,
    'Acme is limiting requests.',
    undefined,
    'Acme had a fault of its own.',
    undefined,
  ]);
  expect((await read(chat)).messages).toHaveLength(2);
});

test.each([
  [{ 'retry-after': '0' }, 3, 'Retry in a moment'],
  [{ 'retry-after': '1800' }, 1, 'Retry in 30 minutes'],
  [{ 'x-should-retry': 'false' }, 1, 'Retry in a moment'],
])('with %o a rate limit is given up after %i requests', async (headers, requests, advice) => {
  const { ask, sent } = await setUp({ answer: ({ body }) => body && refusal(429, headers) });
  expect((await ask('Hello')).error).toContain(advice);
  expect(sent).toHaveLength(requests);
});

test('a wait is also read from a date, and from Gemini’s body', () => {
  const later = new Date(Date.now() + 3_600_000).toUTCString();
  expect(faultOf({ statusCode: 429, responseHeaders: { 'retry-after': later } }).waitMs).toBeGreaterThan(
    3_000_000,
  );
  expect(
    faultOf({ statusCode: 429, responseBody: '{"error":{"details":[{"retryDelay": "7.5s"}]}}' }).waitMs,
  ).toBe(7500);
});

test.each(['compatible', 'openrouter', 'openai'])(
  '%s: an empty balance inside a stream is not retried',
  async (kind) => {
    const error = {
      type: 'insufficient_quota',
      code: 'insufficient_quota',
      message: 'You exceeded your quota.',
    };
    const event = `data: ${JSON.stringify({ type: 'error', sequence_number: 0, error })}\n\n`;
    const { ask, sent } = await setUp({ kind, answer: ({ body }) => body && new Response(event) });
    expect((await ask('Hello')).error).toContain('out of credit');
    expect(sent).toHaveLength(1);
  },
);

test('of prompts that reach one chat at once, only the first is taken', async () => {
  const { ask, start, turns, replyIn, read } = await setUp();
  const { chat, parent } = await ask('Hello');
  const { settings } = await read(chat);
  const outcomes = await Promise.allSettled([
    start('Hello again', { chat }),
    start('Hello from another window', { chat }),
    turns.retry(chat, parent, settings),
  ]);
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'rejected']);
  await replyIn(chat);
  expect((await read(chat)).messages).toHaveLength(4);
});

test('a request that overflows is not sent, and says what to do', async () => {
  const { ask, sent } = await setUp({ overrides: { contextWindow: 100 } });
  expect((await ask('Hello '.repeat(100))).error).toMatch(
    /about 154 tokens, and gpt-4o has room for 100\. Drag/,
  );
  expect(sent).toEqual([]);
});

test('the first whole reply brings a title, billed, that leaves the chat’s place in the list', async () => {
  const { promise: held, resolve: release } = Promise.withResolvers();
  const { mock, ask, read, until, sent, spendLog } = await setUp({
    titles: true,
    answer: ({ body }) => (body && !body.stream ? held : undefined),
  });
  mock.nextRequestError(401);
  const { chat } = await ask('Hello');
  await ask('Hello again', { chat });
  const before = await read(chat);
  release();
  await until(async () => (await read(chat)).title === 'A greeting');
  expect((await read(chat)).updated).toBe(before.updated);
  await ask('Hello once more', { chat });
  expect(sent.map(({ body }) => Boolean(body.stream))).toEqual([true, true, false, true]);
  expect(await spendLog.spend()).toMatchObject([{ model: 'gpt-4o', requests: 3 }]);
});

test('a temporary chat is neither billed nor named', async () => {
  const { ask, sent, spendLog } = await setUp({ titles: true });
  const { chat } = await ask('Hello', { temporary: true });
  await ask('Hello', { chat });
  expect(sent).toHaveLength(2);
  expect(await spendLog.spend()).toEqual([]);
});

test('a suggested title yields to the user’s and to an edit by hand, here and in a merge', () => {
  const chat = chatFrom({ title: 'Hello', history: historyOf('Hello', 'Hi.') });
  const suggest = (each) =>
    applyEdit(each, { type: 'suggest-title', title: 'Auto', before: 'Hello' }, '2027-03-01');
  const renamed = applyEdit(chat, { type: 'set', fields: { title: 'Hello' } }, '2027-02-01');
  expect(suggest(renamed).title).toBe('Hello');
  expect(suggest({ ...chat, title: 'By hand' }).title).toBe('By hand');
  expect(mergeCopies(suggest(chat), renamed).title).toBe('Hello');
  expect(mergeCopies(suggest(chat), chat).title).toBe('Auto');
});

test.each([
  ['**Title: “Pruning quinces.”**', 'Pruning quinces'],
  ['<think>\nHm.\n</think>\n# C# and F#', 'C# and F#'],
  ['Here are some ideas:\n1. One', undefined],
  ['""', undefined],
  [
    'Here is the conversation above a title in its own language:\n\nTitle: Reversing lists',
    'Reversing lists',
  ],
  ['A title of at most six words', undefined],
  ['I can help you with that, and I have a few ideas to start with.', undefined],
])('the answer %j gives the title %j', (answer, title) => {
  expect(titleIn(answer)).toBe(title);
});
