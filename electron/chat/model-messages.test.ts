import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { KIND_NAMES } from '#shared/models/kinds';
import { toModelPrompt } from './model-messages';
import { streamReply } from './stream-reply';
import { PNG } from './test-support';

const text = fc.constantFrom('', ' \n', 'plain', '数据', 'cut \ud83d', '<|endoftext|>');
const anyMessage = fc.record(
  {
    role: fc.constantFrom('user', 'assistant', 'tool', 'system'),
    content: text,
    reasoning: text,
    status: fc.constantFrom('failed', 'stopped'),
    tool_call_id: fc.constantFrom('a', 'orphan'),
    tool_calls: fc.array(
      fc.record({ id: fc.constant('a'), name: text, arguments: fc.constantFrom('{}', '{"cut') }),
      { maxLength: 2 },
    ),
    images: fc.array(
      fc.record({
        data: fc.constantFrom(
          PNG.toString('base64'),
          `data:image/png;base64,${PNG.toString('base64')}`,
          'http://images.test/a.png',
          '',
          '!',
        ),
        is_url: fc.boolean(),
      }),
      { maxLength: 2 },
    ),
    attachments: fc.array(
      fc.record(
        {
          name: text,
          media_type: fc.constantFrom('image/svg+xml', 'image/png', 'text/plain'),
          file: fc.constantFrom('png', 'svg', 'gone'),
          text,
        },
        { requiredKeys: ['name', 'media_type'] },
      ),
      { maxLength: 2 },
    ),
    provider_state: fc.constant({ signature: 'foreign' }),
  },
  { requiredKeys: ['role', 'content'] },
);
const anyHistory = fc
  .array(anyMessage, { maxLength: 8 })
  .map((messages) =>
    [...messages, { role: 'user', content: 'The prompt' }].map((message, n) => ({ id: `${n}`, ...message })),
  );

async function read(file) {
  if (file === 'gone') throw new Error('ENOENT');
  return file === 'png' ? PNG : Buffer.from('<svg/>');
}

/** A request's turns, in any provider's format, as roles with their texts and a count of their images. */
function turnsIn(body) {
  return (body.messages ?? body.input ?? body.contents)
    .filter(({ role }) => role !== 'system' && role !== 'developer')
    .map(({ role, content, parts = content, images = [] }) => {
      const all = typeof parts === 'string' ? [{ text: parts }].filter(() => parts || !images.length) : parts;
      const texts = all.flatMap((part) => part.text ?? []);
      return {
        role: role === 'model' ? 'assistant' : role,
        texts,
        images: images.length + all.length - texts.length,
      };
    });
}

// The mock server accepts anything, so the providers' rules are checked here.
test.each(KIND_NAMES)(
  'any history becomes a request that %s accepts, with nothing said left out',
  async (kind) => {
    const property = fc.asyncProperty(anyHistory, async (messages) => {
      const bodies = [];
      const fetch = async (_url, { body }) => {
        bodies.push(body);
        return new Response('{}', { status: 401 });
      };
      const provider = { id: 'p', name: 'Acme', kind, baseUrl: 'http://models.test' };
      const listener = { signal: new AbortController().signal, readAttachment: read };
      await streamReply(
        { provider, key: '', fetch, info: { id: 'model' } },
        { settings: {}, messages },
        listener,
      );

      expect(bodies).toHaveLength(1);
      expect(bodies[0]).not.toMatch(/\\ud83d|foreign|tool_call|tool_use|functionCall|svg/);
      const turns = turnsIn(JSON.parse(bodies[0]));
      expect(turns.at(-1)).toEqual({ role: 'user', texts: ['The prompt'], images: 0 });
      turns.forEach(({ role, texts, images }, position) => {
        expect(role).toBe(position % 2 ? 'assistant' : 'user');
        expect(texts.length + images).toBeGreaterThan(0);
        for (const each of texts) expect(each).toMatch(/\S/);
        if (role === 'assistant') expect(images).toBe(0);
      });
      const said = messages.filter(({ content }) => content === 'plain').length;
      expect(bodies[0].split('plain').length - 1).toBeGreaterThanOrEqual(said);
    });
    await fc.assert(property, { numRuns: 60 });
  },
);

test('an imported chat’s opening system message and tool traffic keep their meaning', async () => {
  const messages = [
    { role: 'system', content: 'Be kind.' },
    { role: 'assistant', content: '', tool_calls: [{ id: 'a', name: 'ls', arguments: '{}' }] },
    { role: 'tool', name: 'ls', content: 'a.txt' },
    { role: 'user', content: 'Go on' },
  ];
  expect(await toModelPrompt({ settings: { system: 'Be terse.' }, messages }, { read })).toEqual({
    instructions: 'Be terse.\n\nBe kind.',
    messages: [
      { role: 'user', content: '[The conversation begins.]' },
      { role: 'assistant', content: '[Called the tool ls with {}]' },
      { role: 'user', content: '[Result of the tool ls]\na.txt' },
      { role: 'assistant', content: '[No reply was given.]' },
      { role: 'user', content: 'Go on' },
    ],
  });
});
