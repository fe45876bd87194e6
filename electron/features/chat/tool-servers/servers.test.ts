import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describePlace, placeFrom, secretsFrom, serverToolKey } from '#shared/tool-servers';
import { addressOn, chatting, startMock } from '../test-support';
import { callsTools, resultsIn } from '../tools/test-support';
import { serversIn } from './pasted';

const EVERYTHING = createRequire(import.meta.url).resolve(
  '@modelcontextprotocol/server-everything/dist/index.js',
);
const UNRULY = join(import.meta.dirname, 'unruly-server.js');
const TOKEN = 'planted-token';

const program = (script) => ({
  place: { command: process.execPath, args: [script] },
  secrets: { ELECTRON_RUN_AS_NODE: '1', API_TOKEN: TOKEN },
});

async function setUp(server, more) {
  const mock = await startMock();
  const chats = await chatting({
    kind: 'compatible',
    model: 'small',
    baseUrl: addressOn(mock, 'compatible'),
    ...more,
  });
  chats.servers.add([{ name: 'mine', ...server }]);
  const begin = (...calls) => {
    for (const [name] of calls) chats.toolbox.allow(serverToolKey('mine', name));
    callsTools(mock, ...calls.map(([name, input = {}]) => [name, input]));
    return chats.start('Go', {
      settings: { tools: { here: { servers: ['mine', 'one that was removed'] } } },
    });
  };
  async function use(...calls) {
    const reply = await chats.replyIn(await begin(...calls));
    expect(reply.content).toBe('Done.');
    return resultsIn(await chats.read(reply.chat));
  }
  return { ...chats, mock, begin, use };
}

test('the reference server’s tools run, with its own secrets and none of ours', async () => {
  vi.stubEnv('OUR_SECRET', 'ours');
  onTestFinished(() => vi.unstubAllEnvs());
  const { use, servers, settings, toolbox, sent } = await setUp(program(EVERYTHING));
  const [sum, wrong, image, env] = await use(
    ['get-sum', { a: 2, b: 3 }],
    ['get-sum', { a: 'x' }],
    ['get-tiny-image'],
    ['get-env'],
  );
  expect(sum.content).toContain('5');
  expect(wrong.status).toBe('failed');
  expect(image.content).toContain('image/png data, which is not shown');
  expect(JSON.parse(env.content).API_TOKEN).toBe('[secret]');
  expect(env.content).not.toMatch(/OUR_SECRET|VITEST/);
  expect(JSON.stringify([settings.current, servers.list(), sent])).not.toContain(TOKEN);

  const [section] = await toolbox.sections({ settings: { tools: { here: { servers: ['mine'] } } } });
  expect(section.text.split('\n').map((line) => JSON.parse(line))).toEqual(
    sent[0].body.tools.map((tool) => tool.function),
  );
});

test('a server that dies or floods costs one call, and a long result is cut to the room there is', async () => {
  const { use, servers, sent } = await setUp(program(UNRULY), { overrides: { contextWindow: 8000 } });
  const [died, flooded, long] = await use(['die'], ['flood'], ['megabytes']);
  expect([died.status, flooded.status, long.status]).toEqual(['failed', 'failed', undefined]);
  expect(long.content).toMatch(/^x{1000,1400}\n\[4,99.* more characters left out\.]$/);
  expect(servers.log('mine')).toMatch(/^Signing in with \[secret]\n.*ended with code 3/s);

  const names = sent[0].body.tools.map((tool) => tool.function.name);
  expect(new Set(names).size).toBe(10);
  for (const name of names) expect(name).toMatch(/^\w+$/);
});

test('a program that speaks only the current revision is used too', async () => {
  const script = `const { McpServer } = require('@modelcontextprotocol/server');
    require('@modelcontextprotocol/server/stdio').serveStdio(({ era }) => {
      const server = new McpServer({ name: 'current', version: '1' });
      server.registerTool('era', {}, () => ({ content: [{ type: 'text', text: era }] }));
      return server;
    }, { legacy: 'reject' });`;
  const place = { command: process.execPath, args: ['-e', script], cwd: import.meta.dirname };
  const { use } = await setUp({ ...program(UNRULY), place });
  expect(await use(['era'])).toMatchObject([{ content: 'modern' }]);
});

test('Stop cancels a call, and the chat goes on', async () => {
  const { begin, until, servers, turns, read, replyIn, use } = await setUp(program(UNRULY));
  const chat = await begin(['hang']);
  await until(() => servers.log('mine').includes('Hanging'));
  await turns.stop(chat);
  expect((await replyIn(chat)).status).toBe('stopped');
  expect(resultsIn(await read(chat))[0].content).toContain('may or may not');
  await until(() => servers.log('mine').includes('Cancelled'));
  expect((await use(['pid']))[0].status).toBeUndefined();
});

test('a server that never starts leaves Stop working, and one that cannot start leaves the chat working', async () => {
  const silent = {
    ...program(UNRULY),
    place: { command: process.execPath, args: ['-e', 'process.stdin.resume()'] },
  };
  const { begin, turns, replyIn, servers, mock, ask } = await setUp(silent);
  const chat = await begin();
  await turns.stop(chat);
  expect((await replyIn(chat)).status).toBe('stopped');

  servers.save({ name: 'mine', place: { command: 'no-such-program', args: [] }, secrets: {} });
  mock.clearFixtures().onMessage('Hello', { content: 'Hi.' });
  const reply = await ask('Hello', { settings: { tools: { here: { servers: ['mine'] } } } });
  expect([reply.content, reply.status]).toEqual(['Hi.', undefined]);
  expect(reply.error).toMatch(/tools of “mine” were not offered.*“no-such-program” was not found/);
  expect(servers.list()[0].state).toBe('failed');
});

test('a chat from another computer starts no server of the same name here', async () => {
  const { mock, ask, servers } = await setUp(program(UNRULY));
  servers.stop('mine');
  mock.onMessage('Hello', { content: 'Hi.' });
  await ask('Hello', { settings: { tools: { elsewhere: { servers: ['mine'] } } } });
  expect(servers.list()[0].state).toBe('idle');
});

test('a model that refuses the user’s tools answers without them, and says so', async () => {
  const answer = ({ body }) =>
    body?.tools && Response.json({ error: 'Invalid schema for tools' }, { status: 400 });
  const { mock, ask, settings } = await setUp(program(UNRULY), { answer });
  mock.onMessage('Hello', { content: 'Hi.' });
  expect(await ask('Hello', { settings: { tools: { here: { servers: ['mine'] } } } })).toMatchObject({
    content: 'Hi.',
    error: expect.stringContaining('refused this chat’s tools'),
  });
  expect(settings.current.modelsWithoutTools).toEqual([]);
});

test('over HTTP its header is sent, kept through an edit but not to a new address, and a lost connection ends the call', async () => {
  const http = createServer(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end();
    if (request.method !== 'POST') return response.writeHead(405).end();
    const server = new McpServer({ name: 'remote', version: '1' });
    server.registerTool('greet', {}, () => ({ content: [{ type: 'text', text: 'Hello.' }] }));
    server.registerTool(
      'vanish',
      {},
      () => new Promise(() => setImmediate(() => http.close().closeAllConnections())),
    );
    const transport = new StreamableHTTPServerTransport({});
    await server.connect(transport);
    await transport.handleRequest(request, response);
  }).listen(0, '127.0.0.1');
  await once(http, 'listening');
  onTestFinished(() => http.close().closeAllConnections());
  const url = `http://127.0.0.1:${http.address().port}/mcp`;
  const { use, servers, until, settings, secrets } = await setUp({ place: { url }, secrets: {} });
  expect(await until(() => servers.list()[0].problem)).toContain('Authorization header');

  servers.save({ name: 'mine', place: { url }, secrets: { Authorization: `Bearer ${TOKEN}` } });
  const unchanged = { name: 'mine', place: { url }, secrets: { Authorization: null } };
  servers.save(unchanged);
  expect(() => servers.save({ ...unchanged, place: { url: url.replace('http:', 'https:') } })).toThrow(
    'Give Authorization a value',
  );
  expect(await use(['greet'], ['vanish'])).toMatchObject([{ content: 'Hello.' }, { status: 'failed' }]);

  const asked = [];
  http.removeAllListeners('request').on('request', ({ url, headers }, response) => {
    asked.push([url, Object.values(headers).includes(TOKEN)]);
    response.writeHead(404).end(`No ${url}`);
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const keyed = `http://127.0.0.1:${http.address().port}/mcp?key=${TOKEN}`;
  servers.save({ name: 'mine', place: { url: keyed }, secrets: {} });
  servers.save({ name: 'mine', place: servers.list()[0].place, secrets: {} });
  expect(await until(() => servers.list()[0].problem)).toContain('No /mcp?key=[secret]');
  expect(asked.at(-1)).toEqual([`/mcp?key=${TOKEN}`, false]);
  expect(JSON.stringify([settings.current, servers.list(), servers.log('mine')])).not.toContain(TOKEN);

  servers.remove('mine');
  expect([settings.current.toolServers, settings.current.allowedTools, secrets.size]).toEqual([[], [], 0]);
});

const NOTES = '"notes": {"command": "npx", "args": ["-y", "notes"], "env": {"PORT": 1}}';
test.each([
  `{"mcpServers": {${NOTES}}}`,
  `\ufeff{\r\n// Mine\r\n"theme": "dark", "mcpServers": {${NOTES},},}`,
  `\`\`\`json\n{"servers": {${NOTES}}}\n\`\`\``,
  `"mcpServers": {${NOTES}}`,
  `${NOTES},`,
  '{"notes": {"command": "npx -y notes", "env": {"PORT": "1"}}}',
])('%j is read as pasted', (json) => {
  expect(serversIn(json)).toEqual([
    { name: 'notes', place: { command: 'npx', args: ['-y', 'notes'] }, secrets: { PORT: '1' } },
  ]);
});

test.each([
  ['{\n"a": {"command" "x"}}', 'see line 2'],
  ['{"command": "npx"}', 'No server was found'],
  ['{"a": {"args": []}}', 'Give a command, or an address'],
  ['{"a": {"url": "file:///a"}}', 'http://'],
  ['{"a": {"command": "x", "args": "y"}}', 'Its args has the wrong form'],
  ['{"a": {"type": "sse", "url": "http://a.test/sse"}}', 'older SSE'],
  [`{"a": {"command": "x", "env": {"KEY": "$\{KEY}"}}}`, 'Put the value itself'],
])('%j is refused with “%s”', (json, reason) => {
  expect(() => serversIn(json)).toThrow(reason);
});

test('a command comes back from the form as it went in', () => {
  const word = fc.string({ unit: fc.constantFrom('a', ' ', '"', "'", '\\', '$', 'é') });
  const property = fc.property(fc.array(word), (args) => {
    expect(placeFrom(describePlace({ command: 'C:\\My Tools\\x', args }))).toEqual({
      command: 'C:\\My Tools\\x',
      args,
    });
  });
  fc.assert(property);
  expect(secretsFrom('export A="b=c"\r\n\n# Note\nX-Key: d:e\nKEPT=')).toEqual({
    A: 'b=c',
    'X-Key': 'd:e',
    KEPT: null,
  });
});
