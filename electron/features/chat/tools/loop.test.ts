import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { activePath } from '#shared/chat/tree';
import { recoverReplies } from '../../../store/replies/checkpoints';
import { addressOn, chatting, startMock } from '../test-support';
import { MOST_STEPS } from '../turn';
import { callsTools, resultsIn } from './test-support';

const MODELS = {
  openai: 'gpt-5',
  anthropic: 'claude-sonnet-4-6',
  gemini: 'gemini-3.5-flash',
  openrouter: 'anthropic/claude-sonnet-4.6',
  ollama: 'small',
  compatible: 'small',
};
const NOTE = ['remember', { fact: 'Grows quinces.' }];
const SEARCH = ['recall', { question: 'quince' }];

async function setUp({ kind = 'compatible', model = MODELS[kind], ...more } = {}) {
  const mock = await startMock();
  const chats = await chatting({ kind, model, baseUrl: addressOn(mock, kind), ...more });
  const asked = () =>
    chats.until(() => chats.turns.live()[0]?.calling?.question && chats.turns.live()[0].calling);
  return { mock, asked, ...chats };
}
const toolNames = ({ body }) => body.tools?.map((tool) => tool.function.name);
const refusal = (status, message) => Response.json({ error: { message } }, { status });

test.each(Object.keys(MODELS))(
  '%s: a call is made, stored, sent back in its own form and billed',
  async (kind) => {
    const answer = ({ url }) =>
      url.pathname === '/api/show' ? Response.json({ capabilities: ['completion', 'tools'] }) : undefined;
    const { mock, ask, read, sent, spendLog, library } = await setUp({ kind, answer });
    callsTools(mock, NOTE);
    const { chat } = await ask('I grow quinces');
    const [, step, result, reply] = (await read(chat)).messages;
    expect(step.tool_calls).toEqual([
      { id: result.tool_call_id, name: 'remember', arguments: '{"fact":"Grows quinces."}' },
    ]);
    expect(result).toMatchObject({ role: 'tool', name: 'remember', parent: step.id, content: 'Noted.' });
    expect(reply).toMatchObject({ content: 'Done.', parent: result.id });
    expect([step, result, reply].map(({ status }) => status)).toEqual([undefined, undefined, undefined]);
    expect(readFileSync(join(library.root, `memory/daily/${result.noted[0].day}.md`), 'utf8')).toContain(
      'Grows quinces.',
    );
    expect(JSON.stringify(sent[1].body)).toMatch(
      /"role":"tool"|tool_result|function_call_output|functionResponse/,
    );
    expect(await spendLog.spend()).toMatchObject([{ requests: 2 }]);
  },
);

test('the built-in tools add no message, and depend on the chat and the model', async () => {
  const { mock, ask, sent } = await setUp();
  mock.onMessage('Hello', { content: 'Hi.' });
  await ask('Hello');
  await ask('Hello', { temporary: true });
  await ask('Hello', { settings: { past_chats: false } });
  await ask('Hello', { settings: { memory: false } });
  expect(sent[0].body.messages).toEqual([{ role: 'user', content: 'Hello' }]);
  expect(sent.map(toolNames)).toEqual([
    ['remember', 'recall', 'read_past_chat'],
    ['recall', 'read_past_chat'],
    ['remember'],
    undefined,
  ]);
  expect(sent[0].body.tools[1].function.description).toMatch(/Today is \w+day,? \d+ \w+ \d{4}\./);
  const small = await setUp({ overrides: { contextWindow: 2048 } });
  await small.ask('Hello');
  expect(toolNames(small.sent[0])).toBeUndefined();
});

test('a call waits for approval: denied, allowed once, then always', async () => {
  const { mock, start, asked, turns, replyIn, read, ask } = await setUp();
  callsTools(mock, SEARCH);
  const results = [];
  for (const approval of ['deny', 'once', 'always']) {
    const chat = await start('Look');
    const calling = await asked();
    expect(calling.arguments).toBe('{"question":"quince"}');
    turns.approve(chat, 'another call', 'once');
    turns.approve(chat, calling.id, approval);
    expect((await replyIn(chat)).content).toBe('Done.');
    results.push(resultsIn(await read(chat))[0].status);
  }
  expect(results).toEqual(['stopped', undefined, undefined]);
  expect((await ask('Look')).content).toBe('Done.');
});

test('Stop, or a crash, in the middle of a step leaves every call with a result', async () => {
  const { mock, start, asked, turns, replyIn, read, library, ask, sent } = await setUp();
  callsTools(mock, NOTE, SEARCH, NOTE);
  const outline = async (chat) => (await read(chat)).messages.map(({ role, status }) => [role, status]);
  const results = [
    ['tool', undefined],
    ['tool', 'stopped'],
    ['tool', 'stopped'],
  ];

  const stopped = await start('Go');
  await asked();
  await turns.stop(stopped);
  await replyIn(stopped);
  expect(await outline(stopped)).toEqual([
    ['user', undefined],
    ['assistant', undefined],
    ...results,
    ['assistant', 'stopped'],
  ]);
  expect(sent).toHaveLength(1);

  mock.prependFixture({ match: { userMessage: 'Next' }, response: { content: 'Fine.' } });
  await ask('Next', { chat: stopped });
  expect(sent[1].body.messages.map(({ role }) => role).join()).toBe(
    'user,assistant,tool,tool,tool,assistant,user',
  );

  const crashed = await start('Go');
  await asked();
  await recoverReplies(library);
  expect(await outline(crashed)).toEqual([['user', undefined], ['assistant', 'interrupted'], ...results]);
});

test('a call that cannot be made tells the model why', async () => {
  const { mock, ask, read } = await setUp();
  callsTools(mock, ['rm', {}], ['remember', { fact: 3 }], ['remember', '[1]'], ['remember', '{"fact": oops']);
  const { chat, content } = await ask('Go');
  expect(content).toBe('Done.');
  expect(resultsIn(await read(chat)).map(({ status, content }) => `${status} ${content}`)).toEqual([
    'failed There is no tool named rm.',
    expect.stringMatching(/^failed .*expected string/),
    'failed The arguments must be a JSON object.',
    expect.stringMatching(/^failed .*(JSON object|expected string)/),
  ]);
});

test('a model that never stops calling is stopped, and Retry goes on from there', async () => {
  const { mock, ask, sent, turns, replyIn, read, store } = await setUp();
  mock.on(
    { predicate: () => true },
    { toolCalls: [{ id: 'call_0', name: 'remember', arguments: '{"fact":"x"}' }] },
  );
  const reply = await ask('Go');
  expect(reply).toMatchObject({ status: 'interrupted', error: expect.stringContaining('Retry') });
  expect(sent).toHaveLength(MOST_STEPS);
  callsTools(mock);
  await store.edit(reply.chat, [{ type: 'focus', after: reply.id }]);
  await turns.retry(reply.chat, reply.parent, (await read(reply.chat)).settings);
  await replyIn(reply.chat);
  expect(activePath(await read(reply.chat)).at(-1).content).toBe('Done.');
  expect(new Set(sent.at(-1).body.messages.flatMap((each) => each.tool_call_id ?? [])).size).toBe(MOST_STEPS);
});

test.each([
  [400, 'small does not support tools', true],
  [400, '"auto" tool choice requires --enable-auto-tool-choice', true],
  [404, 'No endpoints found that support tool use.', true],
  [500, 'tools param requires --jinja flag', true],
  [422, 'Unknown field', false],
  [400, 'Upstream hiccup', false],
  [400, 'Failed to call a function. See tool_use_failed', false],
  [400, 'tools.0: this schema is not supported', false],
])(
  'a server that answers tools with %i “%s” chats without them, says so, and for good is %s',
  async (status, said, isKept) => {
    const { mock, ask, sent, settings } = await setUp({
      answer: ({ body }) => body?.tools && refusal(status, said),
    });
    mock.onMessage('Hello', { content: 'Hi.' });
    const first = await ask('Hello');
    expect([first.content, first.status, first.error]).toEqual([
      'Hi.',
      undefined,
      expect.stringMatching(isKept ? /cannot use tools/ : /this reply was made without tools/),
    ]);
    await ask('Hello');
    expect(sent.map(({ body }) => Boolean(body.tools))).toEqual(
      isKept ? [true, false, false] : [true, false, true, false],
    );
    expect(settings.current.modelsWithoutTools).toEqual(isKept ? ['p/small'] : []);
  },
);

test('a refusal that has nothing to do with tools is reported, and costs the model none', async () => {
  const { ask, sent } = await setUp({ answer: ({ body }) => body && refusal(400, 'Bad temperature') });
  expect((await ask('Hello')).error).toContain('Bad temperature');
  await ask('Hello');
  expect(sent.map(({ body }) => Boolean(body.tools))).toEqual([true, false, true, false]);
});

describe('signed reasoning', () => {
  async function afterThinking(more) {
    const chats = await setUp({ kind: 'anthropic', model: 'claude-sonnet-5-5', ...more });
    chats.mock.on({ predicate: () => true }, { content: 'Four.', reasoning: 'Adding up.' });
    const reply = await chats.ask('Sum');
    const next = async (settings) => {
      await chats.ask('Again', { chat: reply.chat, settings });
      return chats.sent.at(-1);
    };
    return { ...chats, reply, next };
  }

  test('goes back to its model, bound so that a changed beginning drops it and does not fail', async () => {
    const { reply, next } = await afterThinking();
    expect(JSON.stringify(reply.provider_state)).not.toMatch(/Four|Adding/);
    const binding = { block_binding: { prefix_mismatch_behavior: 'drop_block' } };
    const { body, headers } = await next();
    expect(body.messages[1].content).toMatchObject([
      { type: 'thinking', thinking: 'Adding up.', signature: expect.stringMatching(/./) },
      { type: 'text', text: 'Four.' },
    ]);
    expect(body.thinking).toMatchObject({ type: 'adaptive', ...binding });
    expect(headers.get('anthropic-beta')).toMatch(/binding/);
    expect((await next({ effort: 'high' })).body).toMatchObject({
      thinking: { type: 'adaptive', ...binding },
      output_config: { effort: 'high' },
    });
    expect(JSON.stringify((await next({ effort: 'none' })).body)).not.toContain('signature');
  });

  test('is left behind if the provider refuses it', async () => {
    const answer = ({ body }) =>
      JSON.stringify(body ?? '').includes('"signature"')
        ? refusal(400, 'Invalid `signature` in `thinking` block')
        : undefined;
    const { reply, ask, sent } = await afterThinking({ answer });
    expect((await ask('Again', { chat: reply.chat })).content).toBe('Four.');
    expect(sent).toHaveLength(3);
    expect(sent[2].body.tools).toHaveLength(3);
  });

  test('of a Gemini call goes back with it', async () => {
    const functionCall = { name: 'remember', args: { fact: 'x' } };
    const candidates = [
      {
        content: { role: 'model', parts: [{ functionCall, thoughtSignature: 'c2ln' }] },
        finishReason: 'STOP',
      },
    ];
    const answers = [new Response(`data: ${JSON.stringify({ candidates })}\n\n`)];
    const { mock, ask, sent } = await setUp({
      kind: 'gemini',
      answer: ({ body }) => body && answers.shift(),
    });
    callsTools(mock);
    await ask('Go');
    expect(sent[1].body.contents[1].parts).toMatchObject([{ functionCall, thoughtSignature: 'c2ln' }]);
  });
});

describe('web search', () => {
  test.each([
    ['openai', '"type":"web_search"'],
    ['anthropic', '"type":"web_search_20250305"'],
    ['gemini', '"googleSearch"'],
    ['openrouter', '"plugins":[{"id":"web"}]'],
  ])('%s is asked to search only when that was chosen on this computer', async (kind, request) => {
    const { mock, ask, sent } = await setUp({ kind });
    mock.onMessage('News', { content: 'None.' });
    await ask('News', { settings: { tools: { elsewhere: { web_search: true } } } });
    expect((await ask('News', { settings: { tools: { here: { web_search: true } } } })).content).toBe(
      'None.',
    );
    expect(sent.map(({ body }) => JSON.stringify(body).includes(request))).toEqual([false, true]);
  });

  test('its sources are saved with the reply, and the search is not taken for a call of ours', async () => {
    const page = { url: 'https://news.test/a', title: 'Quince glut' };
    const found = [{ type: 'web_search_result', ...page, encrypted_content: 'opaque', page_age: null }];
    const block = (index, content_block, delta) => [
      { type: 'content_block_start', index, content_block },
      ...(delta ? [{ type: 'content_block_delta', index, delta }] : []),
      { type: 'content_block_stop', index },
    ];
    const events = [
      { type: 'message_start', message: { id: 'm', usage: { input_tokens: 9 } } },
      ...block(
        0,
        { type: 'server_tool_use', id: 's', name: 'web_search', input: {} },
        { type: 'input_json_delta', partial_json: '{"query":"quince"}' },
      ),
      ...block(1, { type: 'web_search_tool_result', tool_use_id: 's', content: [...found, ...found] }),
      ...block(2, { type: 'text', text: '' }, { type: 'text_delta', text: 'A glut.' }),
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 3 } },
      { type: 'message_stop' },
    ];
    const stream = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
    const { ask, read } = await setUp({
      kind: 'anthropic',
      answer: ({ body }) => body && new Response(stream),
    });
    const reply = await ask('News', { settings: { tools: { here: { web_search: true } } } });
    expect([reply.content, reply.sources, reply.status, reply.provider_state]).toEqual([
      'A glut.',
      [page],
      undefined,
      undefined,
    ]);
    expect((await read(reply.chat)).messages).toHaveLength(2);
  });
});
