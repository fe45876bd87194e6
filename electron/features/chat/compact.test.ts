import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { applyEdit } from '#shared/chat-edit';
import { buildContext } from '#shared/context/build-context';
import { outlineOf } from '#shared/context/outline';
import { estimateTokens } from '#shared/context/tokens';
import { compacting } from '../../models/summaries/test-support';
import { chatFileText } from '../../store/chats/codec';
import { mergeChat, mergeCopies } from '../../store/chats/merge';
import { chatFrom, forkInLibrary } from '../../store/test-support';
import { inspect } from './request/inspect';
import { addressOn, startMock } from './test-support';

const SHORT = ['a', 'A', 'b', 'B', 'c', 'C', 'd', 'D', 'e', 'E'].map((letter) => `Text ${letter}`);
const long = (count, filler) => range(count).map((n) => `<${n}> ${filler}`);
const textsOf = ({ body }) => body.messages.map(({ content }) => content);
const summaryIn = (chat) => buildContext(outlineOf(chat)).summary?.text;

async function mocked(texts, more = {}) {
  const mock = await startMock();
  let count = 0;
  mock.onMessage(/<conversation>/, () => ({ content: `Gist ${++count}.` }));
  mock.onMessage(/./, { content: 'Done.' });
  return compacting(texts, {
    kind: 'compatible',
    baseUrl: addressOn(mock, 'compatible'),
    model: 'small',
    ...more,
  });
}

test('notes come first; then older exchanges give way to a summary, but pins and recent ones stay whole', async () => {
  const { chat, ids, store, compact, ask, sent, read } = await mocked(SHORT);
  await store.edit(chat, [
    { type: 'mark', message: ids[0], marks: { pinned: true } },
    { type: 'mark', message: ids[2], marks: { excluded: true } },
  ]);
  const before = await read(chat);
  const noted = [];
  await compact({
    note: async ({ messages }) => noted.push(sent.length, ...messages.map(({ content }) => content)),
  });
  expect(noted).toEqual([0, 'Text c', 'Text C']);
  expect(textsOf(sent[0])[0].match(/Text \w/g)).toEqual(['Text c', 'Text C']);
  expect((await read(chat)).messages).toEqual(before.messages);

  await ask('Next', { chat });
  expect(textsOf(sent[1])).toEqual([
    expect.stringMatching(/^# Summary.*Gist 1\.$/s),
    ...['a', 'A', 'd', 'D', 'e', 'E'].map((letter) => `Text ${letter}`),
    'Next',
  ]);
});

test('Inspect shows the very request that is then sent', async () => {
  const setUp = await mocked(SHORT);
  const { chat, store, compact, ask, sent, read } = setUp;
  await store.edit(chat, [
    { type: 'settings', settings: { system: 'Be brief.', model: { provider: 'p', model: 'small' } } },
  ]);
  await compact();
  const files = [{ name: 'a.txt', media_type: 'text/plain', text: 'Inside', bytes: Buffer.from('Inside') }];
  const { sections, messages } = await inspect(setUp, await read(chat), { text: 'Next', files });
  await ask('Next', { chat, files });
  expect(sections.map(({ label }) => label)).toEqual(['System prompt', 'Summary']);
  expect(textsOf(sent[1])).toEqual([
    sections.map(({ text }) => text).join('\n\n'),
    ...messages.map(({ text }) => text),
  ]);
});

test('a second summary builds on the first as edited, and undoing it brings the first back', async () => {
  const { chat, store, compact, ask, sent, read } = await mocked(SHORT);
  const change = (summary, change) => store.edit(chat, [{ type: 'change-summary', summary, change }]);
  await change((await compact()).summary, { text: 'My words.' });
  await ask('Next', { chat });
  const second = await compact();
  expect(textsOf(sent[2])[0].match(/My words|Text \w/g)).toEqual(['My words', 'Text d', 'Text D']);
  expect(buildContext(outlineOf(await read(chat))).summary).toMatchObject({
    text: 'Gist 2.',
    covers: [{ start: 0, end: 8 }],
  });
  await change(second.summary, { undone: true });
  expect(summaryIn(await read(chat))).toBe('My words.');
});

test.each([
  ['words', 'word '.repeat(300)],
  ['Chinese without spaces', '数据'.repeat(200)],
  ['emoji', '😀'.repeat(199)],
])('a history of %s, far larger than the window, is read whole in pieces that fit', async (_, filler) => {
  const texts = long(20, filler).with(3, filler.repeat(8));
  const { compact, sent, chat, read } = await mocked(texts, { overrides: { contextWindow: 2000 } });
  await compact();
  const prompts = sent.map((request) => textsOf(request)[0]);
  for (const [n, prompt] of prompts.entries()) {
    expect(estimateTokens(prompt) + sent[n].body.max_tokens).toBeLessThanOrEqual(2000);
    if (n > 0) expect(prompt).toContain(`Gist ${n}.`);
  }
  const context = buildContext(outlineOf(await read(chat)), { limit: 2000 });
  const pieces = prompts.map((prompt) => /<conversation>\n(.*)\n<\/conversation>/s.exec(prompt)[1]);
  expect(
    pieces
      .join('')
      .split(/(?:^|\n\n)(?:User|Assistant): /)
      .slice(1),
  ).toEqual(texts.slice(0, context.summary.covers[0].end));
  expect(context.overflows).toBe(false);
});

test('a summary that copies its instructions and goes round in a circle is tidied', async () => {
  const code = '```\nadd(a, b, c, d, e)\nadd(a, b, c, d, e)\n```';
  const content = `Summarize the conversation above for an assistant that must carry it on. Write only the summary.\n</conversation>\n${code}\n${'The shop opens in March. '.repeat(9)}`;
  const answer = ({ body }) =>
    body && Response.json({ choices: [{ message: { role: 'assistant', content }, finish_reason: 'stop' }] });
  const { compact, read, chat } = await mocked(SHORT, { answer });
  await compact();
  expect(summaryIn(await read(chat))).toBe(`${code}\nThe shop opens in March.`);
});

describe('a server with 4,096 tokens that does not report its size', () => {
  test.each([
    [
      {
        message: 'request (9000 tokens) exceeds the available context size (4096 tokens), try increasing it',
      },
    ],
    [{ message: 'the request exceeds the available context size', n_prompt_tokens: 9000, n_ctx: 4096 }],
    [{ message: "This model's maximum context length is 4096 tokens. However, you requested 9000 tokens." }],
    [{ message: 'The decoder prompt (length 9000) is longer than the maximum model length of 4096.' }],
    [
      'Trying to keep the first 9000 tokens. However, the model is loaded with context length of only 4096 tokens',
    ],
    ['Cannot truncate prompt with n_keep (9000) >= n_ctx (4096)'],
    ['the input length exceeds the context length'],
  ])('is compacted, and its size remembered, when it says %j', async (error) => {
    // Like vLLM, it counts the room that is asked for the answer.
    const isTooLong = (body) => estimateTokens(textsOf({ body }).join('')) + (body.max_tokens ?? 0) > 4096;
    const answer = ({ body }) =>
      body && isTooLong(body) ? Response.json({ error }, { status: 400 }) : undefined;
    const { compact, ask, chat, models } = await mocked(long(60, 'word '.repeat(300)), { answer });
    await compact();
    expect(await models.describe({ provider: 'p', model: 'small' })).toMatchObject({ contextWindow: 4096 });
    expect((await ask('Next', { chat })).content).toBe('Done.');
  });

  test.each([
    [400, 'The maximum context length is 4,096 tokens.', 4096],
    [413, 'Request Entity Too Large', undefined],
  ])('a prompt refused with %d %j leaves the size at %j', async (status, message, size) => {
    const answer = ({ body }) => body && Response.json({ error: { message } }, { status });
    const { ask, chat, models } = await mocked(long(20, 'word '.repeat(300)), { answer });
    await ask('Next', { chat });
    expect((await models.open({ provider: 'p', model: 'small' })).info.contextWindow).toBe(size);
  });
});

test('a failure in a later piece, or Stop, leaves the chat as it was', async () => {
  let count = 0;
  const answer = ({ body }) =>
    body && ++count === 2 ? Response.json({ error: { message: 'Down' } }, { status: 500 }) : undefined;
  const { compact, chat, read } = await mocked(long(20, 'word '.repeat(300)), {
    overrides: { contextWindow: 2000 },
    answer,
  });
  const before = await read(chat);
  await expect(compact()).rejects.toThrow('Acme');
  const stop = new AbortController();
  await expect(compact({ signal: stop.signal, onProgress: () => stop.abort() })).rejects.toThrow();
  expect(await read(chat)).toEqual(before);
});

test('notes that fail are reported, and do not stop the summary', async () => {
  const { compact } = await mocked(SHORT);
  const { warning } = await compact({ note: () => Promise.reject(new Error('The disk is full.')) });
  expect(warning).toBe('Nothing was added to the daily log. The disk is full.');
});

test('a summary survives its file, a fork and a merge, but not a change to what it covers', async () => {
  const { library, compact, chat, ids, read } = await mocked(SHORT);
  const plain = await read(chat);
  const { summary } = await compact();
  const ours = await read(chat);
  const refiled = (change) => chatFrom(JSON.parse(change(chatFileText(ours))));
  expect(summaryIn(refiled((text) => text))).toBe('Gist 1.');
  expect(summaryIn(refiled((text) => text.replace('Text E', 'Other')))).toBe('Gist 1.');
  expect(summaryIn(refiled((text) => text.replace('Text B', 'Other')))).toBeUndefined();
  expect(summaryIn(await read(await forkInLibrary(library, chat, ids[7])))).toBe('Gist 1.');
  expect((await read(await forkInLibrary(library, chat, ids[3]))).summaries).toBeUndefined();

  expect(summaryIn(mergeChat(plain, ours))).toBe('Gist 1.');
  expect(mergeChat(ours, plain)).toBe(ours);
  const theirs = applyEdit(
    ours,
    { type: 'change-summary', summary, change: { text: 'Theirs.' } },
    '2099-01-01T00:00:00Z',
  );
  expect([mergeCopies(ours, theirs), mergeCopies(theirs, ours)].map(summaryIn)).toEqual([
    'Theirs.',
    'Theirs.',
  ]);
});

describe('a reply whose tool calls fill the window', () => {
  /** The history leaves room for the prompt, and calls of these sizes take the rest. */
  async function calling(more, sizes = [2400, 2400]) {
    const mock = await startMock();
    const callOf = (size) => ({ toolCalls: [{ name: 'look', arguments: `{"at":"${'x'.repeat(size)}"}` }] });
    const replies = [...sizes.map(callOf), { content: 'Done.' }];
    mock.onMessage(/<conversation>/, { content: 'Gist.' });
    mock.on({ predicate: () => true }, () => replies.shift());
    const setUp = await compacting(long(14, 'word '.repeat(160)), {
      kind: 'compatible',
      baseUrl: addressOn(mock, 'compatible'),
      model: 'small',
      overrides: { contextWindow: 4000 },
      ...more,
    });
    return { ...setUp, go: () => setUp.ask('Go', { chat: setUp.chat }) };
  }
  const summaryRequests = (sent) => sent.filter(({ body }) => !body.stream);

  test('goes on after a summary of the exchanges before it, with its own calls whole', async () => {
    const { go, sent } = await calling();
    const { content, status, error } = await go();
    expect([content, status, error]).toEqual(['Done.', undefined, undefined]);
    const [first, last] = [sent[0], sent.at(-1)].map(({ body }) => JSON.stringify(body.messages));
    expect(first).toContain('<0>');
    expect(last).toMatch(/# Summary.*Gist\..*<13>.*"Go".*x{2400}.*x{2400}/);
    expect(last).not.toContain('<0>');
    expect(JSON.stringify(summaryRequests(sent))).not.toContain('xxx');
  });

  test('makes no summary that a prompt would ask about, and Retry goes on once the user has agreed', async () => {
    const { go, sent, compact, turns, chat, read, replyIn } = await calling(
      { overrides: { contextWindow: 4000, input: 500 } },
      [7600],
    );
    const { error, parent } = await go();
    expect(error).toContain('has room for');
    expect(summaryRequests(sent)).toEqual([]);
    await compact({ before: parent });
    await turns.retry(chat, parent, (await read(chat)).settings);
    await replyIn(chat);
    expect(activePath(await read(chat)).at(-1).content).toBe('Done.');
  });

  test('says so if summarising fails, and does not pay for another attempt', async () => {
    const answer = ({ body }) => (body && !body.stream ? Response.json({}, { status: 500 }) : undefined);
    const { go, sent, read, chat } = await calling({ answer });
    await go();
    expect((await read(chat)).messages.at(-3).error).toContain('could not be summarised');
    expect(summaryRequests(sent)).toHaveLength(1);
  });
});

const baseUrl = process.env.BACKSCROLL_TEST_LLAMA_SERVER;

// `.ci/with-engines` starts it. Its model counts four times our estimate, so it refuses the first pieces.
describe.skipIf(!baseUrl)('llama-server with 2,048 tokens', () => {
  test('a chat that it refuses can go on once it is compacted', async () => {
    const texts = [...long(12, 'word '.repeat(160)), 'Recent?', 'Recent.', 'Last?', 'Last.'];
    const { compact, ask, chat, sent } = await compacting(texts, {
      kind: 'compatible',
      baseUrl,
      model: 'scripted',
    });
    expect((await ask('Hello', { chat })).error).toContain('room for');
    await compact();
    const read = sent.map(textsOf).join();
    for (const n of range(12)) expect(read).toContain(`<${n}>`);
    expect(await ask('Hello again', { chat })).toMatchObject({ content: 'Scripted greetings to you.' });
    expect(textsOf(sent.at(-1))[0]).toMatch(/^# Summary.*Scripted greetings to you\.$/s);
  });
});
