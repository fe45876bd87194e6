import { expect, test } from 'vitest';
import { costsMoreThanUsual } from '#shared/context/quote';
import { baseUrlFrom, kindOfKey } from '#shared/models/kinds';
import { costOf, overridden } from '#shared/models/model';
import { listModels } from './models';
import { withCatalogue } from './providers/catalogue';
import { fromEnvironment } from './providers/set-up';

/** Lists from a server that exists only as this function of a request's address. */
const listed = (kind, pageAt) =>
  listModels({
    provider: { id: 'p', name: 'Acme', kind, baseUrl: 'http://models.test/v1' },
    key: 'key',
    fetch: async (url) => Response.json(pageAt(new URL(url))),
  });
const ids = (models) => models.map(({ id }) => id);

test('OpenAI: every page, only models that chat, the suggested one first, sizes from the catalogue', async () => {
  const models = await listed('openai', ({ searchParams }) =>
    searchParams.get('after') === 'gpt-4o'
      ? { data: [{ id: 'gpt-5' }, { id: 'gpt-5.2' }, { id: 'gpt-5.2-pro' }] }
      : { data: [{ id: 'whisper-1' }, { id: 'gpt-image-1' }, { id: 'gpt-4o' }], has_more: true },
  );
  expect(ids(models)).toEqual(['gpt-5.2', 'gpt-4o', 'gpt-5', 'gpt-5.2-pro']);
  expect(models[1]).toMatchObject({ contextWindow: 128_000, prices: [{ input: 2.5, output: 10 }] });
});

test('Anthropic: every page, its own sizes, and prices that follow size and cache', async () => {
  const models = await listed('anthropic', ({ searchParams }) =>
    searchParams.has('after_id')
      ? { data: [{ id: 'claude-sonnet-4-5-20250929', max_input_tokens: 123_456 }] }
      : { data: [{ id: 'claude-opus-4-5' }, { id: 'claude-sonnet-4-20250514' }], has_more: true },
  );
  const [sonnet] = models;
  expect(models).toHaveLength(3);
  expect(sonnet).toMatchObject({ id: 'claude-sonnet-4-5-20250929', contextWindow: 123_456 });
  expect(costOf(sonnet, { input: 1000, cached: 100, written: 100, output: 10 })).toBe(0.002955);
  expect(costOf(sonnet, { input: 300_000 })).toBe(1.8);
  expect(costOf(overridden(sonnet, { input: 1 }), { input: 1e6, output: 1e6 })).toBe(16);
});

test('Gemini: every page', async () => {
  const model = (name, method = 'generateContent') => ({
    name: `models/${name}`,
    inputTokenLimit: 999,
    supportedGenerationMethods: [method],
  });
  const models = await listed('gemini', ({ searchParams }) =>
    searchParams.get('pageToken') === 'a+b'
      ? { models: [model('gemini-2.5-flash')] }
      : {
          models: [
            model('gemma-3'),
            ...[
              'gemini-3.8-flash-tts',
              'gemini-3-pro-image-preview',
              'nano-banana-pro-preview',
              'lyria-3-pro-preview',
            ].map((name) => model(name)),
            model('vectors', 'embedContent'),
          ],
          nextPageToken: 'a+b',
        },
  );
  expect(models).toMatchObject([{ id: 'gemini-2.5-flash', contextWindow: 999 }, { id: 'gemma-3' }]);
});

test('OpenRouter: its own prices, except those that vary', async () => {
  const data = [
    { id: 'a/b', context_length: 8000, pricing: { prompt: '0.0000011', completion: '0.000015' } },
    { id: 'a/router', pricing: { prompt: '-1', completion: '-1' } },
  ];
  expect(await listed('openrouter', () => ({ data }))).toMatchObject([
    { contextWindow: 8000, prices: [{ input: 1.1, output: 15 }] },
    { isPriceEstimated: true },
  ]);
});

test('LM Studio: the size that is loaded, and no price even under a paid model’s name', async () => {
  const own = {
    key: 'gpt-oss-20b',
    max_context_length: 131_072,
    loaded_instances: [{ config: { context_length: 4096 } }],
  };
  const models = await listed('lmstudio', ({ pathname }) =>
    pathname === '/api/v1/models' ? { models: [own] } : { data: [{ id: own.key }] },
  );
  expect(models).toMatchObject([{ contextWindow: 4096, prices: [{ input: 0, output: 0 }] }]);
});

test('a server that repeats its first page, or lists no models, does not hang or pass', async () => {
  expect(ids(await listed('compatible', () => ({ data: [{ id: 'a' }], has_more: true })))).toEqual(['a']);
  await expect(listed('compatible', () => ({ hello: 1 }))).rejects.toThrow('often ends in /v1');
});

test('a list may be a bare array', async () => {
  const list = [
    { id: 'a', type: 'chat', context_length: 8000 },
    { id: 'b', type: 'image' },
  ];
  expect(await listed('compatible', () => list)).toMatchObject([{ id: 'a', contextWindow: 8000 }]);
});

test.each([
  ['openai', 'gpt-6.1-sol', 'gpt-19.2-sol'],
  ['anthropic', 'claude-sonnet-5-5', 'claude-sonnet-19-6'],
])('%s: suggests %s, whose price is known, and estimates that of %s', async (kind, old, id) => {
  const [known, newer] = await listed(kind, () => ({ data: [{ id }, { id: old }] }));
  expect([known.id, known.isPriceEstimated, known.isSizeEstimated]).toEqual([old, undefined, undefined]);
  expect(newer).toMatchObject({
    id,
    contextWindow: known.contextWindow,
    isPriceEstimated: true,
    isSizeEstimated: true,
  });
  expect(costOf(newer, { input: 1000 })).toBeGreaterThanOrEqual(costOf(known, { input: 1000 }));
  expect(overridden(newer, { input: 1, output: 2 }).isPriceEstimated).toBeUndefined();
});

test('a model like no other gets a cost check, unless its server is nearby', async () => {
  const [paid] = await listed('openai', () => ({ data: [{ id: 'quince-1' }] }));
  expect(paid).toMatchObject({ contextWindow: 128_000, isPriceEstimated: true });
  expect(costsMoreThanUsual(paid, 60_000)).toBe(true);
  const on = (baseUrl) => withCatalogue({ id: 'quince-1' }, { kind: 'compatible', baseUrl });
  expect(on('https://models.test/v1')).toMatchObject({ contextWindow: undefined, isPriceEstimated: true });
  expect(on('http://localhost:8080/v1').prices).toBeUndefined();
});

test('a key names its provider only when no other issues keys like it', () => {
  const keys = [
    ' sk-ant-api03-x',
    'sk-or-v1-x',
    'sk-proj-x',
    'AIzaX',
    'AQ.Ab8x',
    'sk-0123456789abcdef',
    'gsk_x',
  ];
  expect(keys.map(kindOfKey)).toEqual([
    'anthropic',
    'openrouter',
    'openai',
    'gemini',
    'gemini',
    undefined,
    undefined,
  ]);
});

test.each([
  ['localhost:8080/v1/', 'compatible', 'http://localhost:8080/v1'],
  ['api.example.com/v1/chat/completions', 'compatible', 'https://api.example.com/v1'],
  ['http://box:9/v1', 'ollama', 'http://box:9'],
  [' 192.168.1.2:9 ', 'lmstudio', 'http://192.168.1.2:9/v1'],
  ['https://gate.test/anthropic/', 'anthropic', 'https://gate.test/anthropic/v1'],
  ['https://gate.test/a/v1/messages', 'anthropic', 'https://gate.test/a/v1'],
  ['https://gate.test/google', 'gemini', 'https://gate.test/google/v1beta'],
  ['', 'anthropic', 'https://api.anthropic.com/v1'],
])('the address “%s” for %s means %s', (typed, kind, meant) => {
  expect(baseUrlFrom(typed, kind)).toBe(meant);
});

test('each key in the environment makes a provider, at the address set with it', () => {
  const env = { OPENAI_API_KEY: 'a', ANTHROPIC_API_KEY: 'b', GEMINI_API_KEY: 'c', OPENROUTER_API_KEY: 'd\n' };
  const found = (each) =>
    fromEnvironment(each).map(({ provider, key }) => `${provider.kind} ${provider.baseUrl} ${key}`);
  expect(found(env)).toEqual([
    'openai https://api.openai.com/v1 a',
    'anthropic https://api.anthropic.com/v1 b',
    'gemini https://generativelanguage.googleapis.com/v1beta c',
    'openrouter https://openrouter.ai/api/v1 d',
  ]);
  expect(
    found({ ...env, OPENAI_BASE_URL: 'http://a.test/v1', ANTHROPIC_BASE_URL: 'http://b.test' }).slice(0, 2),
  ).toEqual(['compatible http://a.test/v1 a', 'anthropic http://b.test/v1 b']);
  expect(found({ GEMINI_API_KEY: '', ANTHROPIC_BASE_URL: 'http://b.test' })).toEqual([]);
});

test('a server on another host is another provider, and one on another port is not', () => {
  const idAt = (OPENAI_BASE_URL) => fromEnvironment({ OPENAI_BASE_URL })[0].provider.id;
  expect(idAt('https://a.test/v1')).not.toBe(idAt('http://localhost:8080/v1'));
  expect(idAt('http://localhost:1234/v1')).toBe(idAt('http://localhost:8080/v1'));
});

test('a dear request asks once, an unpriced one asks if large, and a free one never', () => {
  const priced = (input) => ({ id: 'm', prices: [{ input, output: 0 }] });
  expect(costsMoreThanUsual(priced(5), 99_000)).toBe(false);
  expect(costsMoreThanUsual(priced(5), 100_000)).toBe(true);
  expect(costsMoreThanUsual(priced(5), 110_000, 100_000)).toBe(false);
  expect(costsMoreThanUsual(priced(5), 110_000, 2000)).toBe(true);
  expect(costsMoreThanUsual({ id: 'm' }, 100_000)).toBe(true);
  expect(costsMoreThanUsual(priced(0), 1e6)).toBe(false);
});
