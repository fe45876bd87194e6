import { describe, expect, test } from 'vitest';
import { addressOn, chatting, KEY, PNG, startMock } from '../../features/chat/test-support';

const BEARER = ['authorization', `Bearer ${KEY}`];
const CHAT_COMPLETIONS = {
  path: '/v1/chat/completions',
  auth: BEARER,
  body: { temperature: 0.5, reasoning_effort: 'high', stream_options: { include_usage: true } },
};
const WIRES = {
  openai: {
    model: 'gpt-5',
    path: '/v1/responses',
    auth: BEARER,
    body: { store: false, reasoning: { effort: 'high' } },
  },
  anthropic: {
    model: 'claude-sonnet-4-6',
    path: '/v1/messages',
    auth: ['x-api-key', KEY],
    body: { cache_control: { type: 'ephemeral' }, output_config: { effort: 'high' } },
  },
  gemini: {
    model: 'gemini-3.5-flash',
    path: '/v1beta/models/gemini-3.5-flash:streamGenerateContent',
    auth: ['x-goog-api-key', KEY],
    body: { generationConfig: { temperature: 0.5, thinkingConfig: { thinkingLevel: 'high' } } },
  },
  openrouter: {
    model: 'anthropic/claude-sonnet-4.6',
    path: '/api/v1/chat/completions',
    auth: BEARER,
    body: { temperature: 0.5, reasoning: { effort: 'high' }, cache_control: { type: 'ephemeral' } },
  },
  ollama: {
    model: 'small',
    path: '/api/chat',
    auth: BEARER,
    body: { truncate: false, shift: false, think: 'high', options: { temperature: 0.5 } },
  },
  lmstudio: { model: 'small', ...CHAT_COMPLETIONS },
  compatible: { model: 'small', ...CHAT_COMPLETIONS },
};
const LONG = { content: 'tick '.repeat(2000) };

describe.each(Object.entries(WIRES))('%s', (kind, { model, path, auth, body }) => {
  async function setUp(more) {
    const mock = await startMock();
    return { mock, ...(await chatting({ kind, model, baseUrl: addressOn(mock, kind), ...more })) };
  }

  test('sends the chat’s settings, history and files in its own format, and bills the reply', async () => {
    const { mock, ask, sent, spendLog } = await setUp({ overrides: { input: 1, output: 2 } });
    mock.on({ predicate: () => true }, { content: 'A reply in several chunks.' }, { chunkSize: 4 });
    const { chat } = await ask('First prompt');
    const reply = await ask('Second prompt', {
      chat,
      settings: { system: 'Be terse.', temperature: 0.5, effort: 'high' },
      files: [
        { name: 'dot.jpg', media_type: 'image/jpeg', bytes: PNG },
        { name: 'notes.txt', media_type: 'text/plain', text: 'Quinces.' },
      ],
    });
    expect(reply).toMatchObject({ content: 'A reply in several chunks.', provider: 'p', model });
    expect(reply.status).toBeUndefined();
    expect(sent).toHaveLength(2);
    expect(sent[1].url.pathname).toBe(path);
    expect(sent[1].headers.get(auth[0])).toBe(auth[1]);
    expect(sent[1].body).toMatchObject(body);
    for (const text of [
      'Be terse.',
      'First prompt',
      'several chunks',
      'Second prompt',
      'Quinces.',
      PNG.toString('base64'),
    ])
      expect(JSON.stringify(sent[1].body)).toContain(text);
    expect(reply.usage.cost).toBeGreaterThan(0);
    expect(await spendLog.spend()).toMatchObject([{ provider: 'Acme', model, requests: 2 }]);
  });

  test.each([
    [401, `Incorrect key ${KEY}`, /^Acme did not accept the key.*Incorrect key \[your key]/],
    [402, 'Pay up', /out of credit/],
    [400, 'Your credit balance is too low', /out of credit/],
    [429, 'insufficient_quota', /out of credit/],
    [400, 'prompt is too long: 9 tokens > 8 maximum', /more than the model has room for.*slider/],
    [404, 'No such model', /does not know this model/],
  ])('explains %i “%s”, keeps the prompt and does not retry', async (status, message, advice) => {
    const { mock, ask, read, sent, spendLog } = await setUp();
    mock.onMessage('Hello', { error: { message }, status });
    const reply = await ask('Hello');
    expect(reply).toMatchObject({ status: 'failed', error: expect.stringMatching(advice) });
    expect((await read(reply.chat)).messages[0].content).toBe('Hello');
    expect(sent).toHaveLength(1);
    expect(await spendLog.spend()).toEqual([]);
  });

  test('shows the wait that a rate limit asks for, and Stop ends it', async () => {
    const { mock, start, until, turns, replyIn, sent } = await setUp();
    mock.onMessage('Hello', { error: { message: 'Slow down' }, status: 429, retryAfter: 100 });
    const chat = await start('Hello');
    const waiting = await until(() => turns.live()[0].waiting);
    expect(waiting.reason).toBe('Acme is limiting requests.');
    expect(Date.parse(waiting.until)).toBeGreaterThan(Date.now() + 60_000);
    await turns.stop(chat);
    expect(await replyIn(chat)).toMatchObject({ status: 'stopped' });
    expect(sent).toHaveLength(1);
  });

  test('keeps and bills what had arrived when the user stops', async () => {
    const { mock, start, until, turns, replyIn } = await setUp();
    mock.onMessage('Count', LONG, { chunkSize: 5, latency: 5 });
    const chat = await start('Count');
    await until(() => turns.live()[0].message.content);
    await turns.stop(chat);
    expect(await replyIn(chat)).toMatchObject({
      status: 'stopped',
      content: expect.stringMatching(/^tick/),
      usage: { estimated: true },
    });
  });

  test('keeps what had arrived when the connection drops', async () => {
    const { mock, start, until, turns, replyIn, sent } = await setUp();
    mock.onMessage('Count', LONG, { chunkSize: 5, latency: 5 });
    const chat = await start('Count');
    await until(() => turns.live()[0].message.content);
    mock.serverInstance.server.closeAllConnections();
    expect(await replyIn(chat)).toMatchObject({
      status: 'failed',
      content: expect.stringMatching(/^tick/),
      error: expect.stringContaining('broke off'),
    });
    expect(sent).toHaveLength(1);
  });

  test('does not take a stream that closes early for a whole reply', async () => {
    async function firstHalf({ url, body }) {
      if (url.pathname !== path) return;
      const whole = await fetch(url, { method: 'POST', body: JSON.stringify(body) });
      const lines = (await whole.text()).split(/(?<=\n\n|}\n(?={))/);
      return new Response(lines.slice(0, 12).join(''), { headers: whole.headers });
    }
    const { mock, ask } = await setUp({ answer: firstHalf });
    mock.onMessage('Count', { content: 'tick '.repeat(40) }, { chunkSize: 5 });
    expect(await ask('Count')).toMatchObject({
      status: 'interrupted',
      content: expect.stringMatching(/^tick/),
    });
  });

  test('says so when the answer is garbled', async () => {
    const { mock, ask } = await setUp();
    mock.onMessage('Hello', { content: 'Hi.' }, { chaos: { malformedRate: 1 } });
    expect(await ask('Hello')).toMatchObject({
      status: 'failed',
      content: '',
      error: expect.stringMatching(/could not be read|empty reply/),
    });
  });

  test('says so when the server is not running', async () => {
    const { mock, ask } = await setUp();
    await mock.stop();
    expect((await ask('Hello')).error).toMatch(/Check that the server is running/);
    await mock.start();
  });
});
