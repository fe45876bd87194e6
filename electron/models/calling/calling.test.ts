import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addressOn, chatting, PNG, startMock } from '../../features/chat/test-support';
import { explainError } from '../protocol/explain-error';
import { faultOf } from '../protocol/fault';
import { splitThinking, ThinkingSplitter } from '../request/inline-thinking';
import { toModelPrompt } from '../request/model-messages';
import { complete } from './complete';

const events = (...all) => new Response(all.map((each) => `data: ${JSON.stringify(each)}\n\n`).join(''));
const streamed = (content, finish_reason = 'stop') =>
  events({ choices: [{ delta: { content }, finish_reason }] });
const refusal = (status, message) => Response.json({ error: { message } }, { status });

/** `reply` gets the body of each request for an answer; where it returns nothing, the mock says "Fine." */
async function setUp(reply = () => {}, kind = 'compatible', model = 'small') {
  const mock = await startMock();
  mock.on({ predicate: () => true }, { content: 'Fine.' });
  const chats = await chatting({
    kind,
    model,
    baseUrl: addressOn(mock, kind),
    answer: ({ body }) => body && reply(body),
  });
  const messages = [{ role: 'user', content: 'Sum up.' }];
  const errand = () =>
    complete(chats, { chat: 'c', model: { provider: 'p', model }, messages, maxOutputTokens: 500 });
  return { ...chats, errand };
}

describe('advice', () => {
  const errorOf = (statusCode, message, details) => ({
    statusCode,
    responseBody: JSON.stringify({ error: { message, details } }),
  });
  const provider = { name: 'Acme', kind: 'gemini', baseUrl: 'http://models.test' };
  const daily = [
    { violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }] },
    { retryDelay: '20s' },
  ];

  test.each([
    [429, 'Your prepayment credits are depleted.', /out of credit/],
    [403, 'Your team has used all available credits', /out of credit/],
    [429, 'You exceeded your current quota', /daily quota/, daily],
    [429, 'Rate limit exceeded: free-models-per-day', /daily quota/],
    [429, 'Request too large for m on tokens per min (TPM): Limit 30000', /waiting will not help/],
    [413, 'Request too large for m on tokens per minute, rate_limit_exceeded', /waiting will not help/],
    [
      429,
      'Quota exceeded for metric: free_tier_requests, limit: 0',
      /does not give your account access/,
      daily,
    ],
    [403, 'Project p does not have access to model m', /does not give your account access/],
    [
      403,
      'Your API key does not have permission to use the specified resource.',
      /does not give your account/,
    ],
    [403, 'Your API key was reported as leaked.', /did not accept the key/],
    [404, 'model "llama-vision" not found', /does not know this model/],
  ])('%i “%s” is not worth retrying, and says %s', (status, message, advice, details) => {
    const error = errorOf(status, message, details);
    expect(explainError(error, { provider, key: 'secret' })).toMatch(advice);
    expect(faultOf(error).mayPass).toBe(false);
  });

  test.each([401, 403])('a %i to a request with no key does not blame a key', (status) => {
    expect(explainError(errorOf(status, 'No'), { provider, key: '' })).toMatch(
      /has none to send.*forgotten when you quit/,
    );
  });
});

describe('titles and summaries', () => {
  test('ask OpenAI for no reasoning summary, and a chat does without one that is refused', async () => {
    const reply = (body) =>
      body.reasoning?.summary && refusal(400, 'You must be verified to generate reasoning summaries.');
    const { errand, ask, sent } = await setUp(reply, 'openai', 'gpt-5');
    expect(await errand()).toBe('Fine.');
    expect(await ask('Hi', { settings: { effort: 'high' } })).toMatchObject({ content: 'Fine.' });
    expect(sent.at(-1).body.tools).toBeDefined();
  });

  test.each([
    ['anthropic', 'claude-sonnet-5-6', { output_config: { effort: 'low' } }],
    ['anthropic', 'claude-sonnet-5', { thinking: { type: 'disabled' } }],
    ['openrouter', 'anthropic/claude-sonnet-5.5', { reasoning: { effort: 'low' } }],
  ])('have %s’s %s think little, in room of its own', async (kind, model, least) => {
    const { errand, sent } = await setUp(undefined, kind, model);
    await errand();
    expect(sent[0].body).toMatchObject({ ...least, max_tokens: 12_500 });
  });

  test('ask again when thinking took all the room, and keep an answer that was cut', async () => {
    const { errand, spendLog } = await setUp(({ max_tokens }) => {
      const content = max_tokens > 500 ? '<think>Hm.</think>- One\n- Tw' : '<think>Hm';
      return Response.json({ choices: [{ message: { content }, finish_reason: 'length' }] });
    });
    expect(await errand()).toMatch(/^- One\n\n\[Cut short/);
    expect(await spendLog.spend()).toMatchObject([{ requests: 2 }]);
  });
});

describe('endings', () => {
  test.each([
    ['eos'],
    ['eos_token'],
    ['end_turn'],
    ['STOP'],
    ['max_tokens', 'interrupted'],
    ['abort', 'interrupted'],
  ])('%s', async (reason, status) => {
    const { ask } = await setUp(() => streamed('Yes.', reason));
    expect((await ask('Hi')).status).toBe(status);
  });

  const claude = (text, stop_reason) =>
    events(
      { type: 'message_start', message: { usage: { input_tokens: 10 } } },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 2 } },
      { type: 'message_stop' },
    );

  test('a paused reply goes on, and both parts are billed, here at an estimated price', async () => {
    const reply = ({ messages }) =>
      messages.at(-1).role === 'user' ? claude('Looking.', 'pause_turn') : claude(' Found.', 'end_turn');
    const { ask, spendLog } = await setUp(reply, 'anthropic', 'claude-sonnet-19');
    const { content, status, usage } = await ask('Hi');
    expect([content, status]).toEqual(['Looking. Found.', undefined]);
    expect(usage).toMatchObject({ input: 20, output: 4, estimated: true });
    expect(await spendLog.spend()).toMatchObject([{ estimated: true }]);
  });

  test('one that only ever pauses is marked as incomplete', async () => {
    const { ask } = await setUp(() => claude('.', 'pause_turn'), 'anthropic', 'claude-sonnet-5-5');
    expect(await ask('Hi')).toMatchObject({
      status: 'interrupted',
      error: expect.stringContaining('paused'),
    });
  });
});

test.each([
  [500, 'image input is not supported - hint: provide the mmproj'],
  [400, 'unknown variant `image_url`, expected `text`'],
  [404, 'No endpoints found that support image input'],
  [400, 'content must be a string'],
])(
  'after an image got %i “%s”, the chat goes on with its tools, and says what is left out',
  async (status, said) => {
    const { ask, sent } = await setUp((body) =>
      JSON.stringify(body).includes('image_url') ? refusal(status, said) : undefined,
    );
    const first = await ask('Look', { files: [{ name: 'dot.png', media_type: 'image/png', bytes: PNG }] });
    expect(first.status).toBe('failed');
    const next = await ask('Never mind', { chat: first.chat });
    expect(next).toMatchObject({
      content: 'Fine.',
      error: expect.stringContaining('without 1 earlier image'),
    });
    expect(sent.at(-1).body.tools).toBeDefined();
    expect(JSON.stringify(sent.at(-1).body)).toContain('dot.png is not shown');
  },
);

describe('reasoning in a reply’s text', () => {
  test.each(['\n<think>Secret.</think>\n\nFour.', 'Secret.\n</think>\n\nFour.'])(
    '%j is kept apart, and not sent back',
    async (text) => {
      const { ask, sent } = await setUp(() => streamed(text));
      const { chat, content, reasoning } = await ask('Sum');
      expect([content, reasoning.trim()]).toEqual(['Four.', 'Secret.']);
      await ask('Again', { chat });
      expect(JSON.stringify(sent[1].body)).not.toContain('Secret');
      const messages = [{ role: 'assistant', content: text }];
      expect(JSON.stringify(await toModelPrompt({ settings: {}, messages }, {}))).not.toContain('Secret');
    },
  );

  test.each(['Use <think>this</think> tag.', '```\n</think>\n```', '<thi', ' <b>Bold</b>'])(
    '%j stays text',
    (content) => {
      expect(splitThinking(content)).toEqual({ content, reasoning: '' });
    },
  );

  test('is found wherever the stream is cut', () => {
    const text = ' <think>a < b </thin></think>\nUse <think>.';
    fc.assert(
      fc.property(fc.array(fc.nat(text.length)), (cuts) => {
        const fields = { content: '', reasoning: '' };
        const splitter = new ThinkingSplitter((field, part) => (fields[field] += part));
        [0, ...cuts]
          .sort((a, b) => a - b)
          .forEach((start, n, all) => void splitter.push(text.slice(start, all[n + 1])));
        splitter.release();
        expect(fields).toEqual({ content: 'Use <think>.', reasoning: 'a < b </thin>' });
      }),
      { seed: 1 },
    );
  });
});

test.each(['', '/v1'])('an address without /v1 reaches a server that answers at “%s”', async (root) => {
  const answer = ({ url: { pathname } }) =>
    ({
      [`${root}/models`]: Response.json([{ id: 'listed' }]),
      [`${root}/chat/completions`]: streamed('Here.'),
    })[pathname] ?? refusal(404, 'No');
  const { ask } = await chatting({
    kind: 'compatible',
    model: 'small',
    baseUrl: 'http://models.test',
    answer,
  });
  expect((await ask('Hi')).content).toBe('Here.');
});
