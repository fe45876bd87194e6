import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { KIND_NAMES } from '#shared/models/kinds';
import { PNG } from '../../features/chat/test-support';
import { streamReply } from '../calling/stream-reply';
import { toModelPrompt } from './model-messages';
import { stepFrom } from './step-parts';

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

const SIGNED = { anthropic: { signature: 'c2lnbmVk' } };

/** A step as the turn loop stores it, which may then have lost results, been edited, or come from elsewhere. */
const anyStep = fc
  .record({
    said: text,
    ids: fc.array(fc.constantFrom('a', 'b', 'c', 'd', 'e', 'not an id'), { maxLength: 3 }),
    name: fc.constantFrom('add', 'add', 'add', 'not a name'),
    result: text,
    fate: fc.constantFrom('whole', 'whole', 'whole', 'unanswered', 'edited', 'provider', 'model'),
  })
  .map(({ said, ids, name, result, fate }) => {
    const reasoning = fate === 'whole' || fate === 'unanswered' ? 'Hm.' : 'foreign';
    const calls = ids.map((toolCallId) => ({
      type: 'tool-call',
      toolCallId,
      toolName: name,
      input: { said },
    }));
    const content = [
      { type: 'reasoning', text: reasoning, providerOptions: SIGNED },
      { type: 'text', text: said },
      ...calls,
    ];
    const step = {
      role: 'assistant',
      content: fate === 'edited' ? 'plain, now' : said,
      reasoning,
      provider: fate === 'provider' ? 'q' : 'p',
      model: fate === 'model' ? 'other' : 'model',
      ...stepFrom([{ role: 'assistant', content }], []),
    };
    const results = (step.tool_calls ?? []).map(({ id }) => ({
      role: 'tool',
      tool_call_id: id,
      content: result,
    }));
    return [step, ...results.slice(fate === 'unanswered' ? 1 : 0)];
  });

test('with tools, any history keeps each call with its result, and reasoning with its own model', async () => {
  const anySteps = fc.array(fc.oneof(anyStep, anyMessage), { maxLength: 8 });
  const seen = new Set();
  const property = fc.asyncProperty(anySteps, fc.boolean(), async (steps, hasTools) => {
    const history = steps.flat().map((message, n) => ({ id: `${n}`, ...message }));
    const messages =
      history.at(-1)?.role === 'tool' && !history.at(-1).images && !history.at(-1).attachments
        ? history
        : [...history, { role: 'user', content: 'Go' }];
    const recipient = { provider: 'p', model: 'model', hasTools, stateOf: 'all' };
    const prompt = await toModelPrompt({ settings: {}, messages }, { read, accepts: () => true }, recipient);
    const turns = prompt.messages.map(({ role, content }) => ({
      role,
      parts: typeof content === 'string' ? [{ type: 'text', text: content }] : content,
    }));
    const idsIn = (turn, type) =>
      turn?.parts.flatMap((part) => (part.type === type ? part.toolCallId : [])) ?? [];

    expect(turns.map(({ role }) => role[0]).join('')).toMatch(/^u(a[ut])*$/);
    turns.forEach((turn, position) => {
      expect(idsIn(turns[position + 1], 'tool-result')).toEqual(idsIn(turn, 'tool-call'));
      expect(turn.parts.some(({ type }) => type !== 'reasoning')).toBe(true);
      for (const part of turn.parts) {
        seen.add(part.type);
        expect(part.text ?? part.output?.value ?? 'none').toMatch(/\S/);
        expect(`${part.toolCallId}${part.toolName}`).toMatch(/^\w+$/);
      }
    });
    const ids = turns.flatMap((turn) => idsIn(turn, 'tool-call'));
    expect(ids).toEqual(hasTools ? [...new Set(ids)] : []);
    const json = JSON.stringify(prompt);
    expect(json).not.toMatch(/(?<!\\)\\ud83d|foreign/);
    const said = messages.filter(({ content }) => content.startsWith('plain')).length;
    expect(json.split('plain').length - 1).toBeGreaterThanOrEqual(said);
  });
  await fc.assert(property, { numRuns: 500 });
  expect([...seen]).toEqual(expect.arrayContaining(['reasoning', 'tool-call', 'tool-result']));
});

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
