// SmolLM2 135M on each engine, as `.ci/with-engines` provides it. Its words may differ between processors, so
// these tests ask only what any sound run gives.
import { describe, expect, test, vi } from 'vitest';
import { excerptFrom } from '#shared/chat/excerpts';
import { nameChat } from '../../features/chat/titles';
import { noteWhatMatters } from '../../features/memory/note-chat';
import { compacting } from '../summaries/test-support';
import { engineInThisThread } from './test-support';

const {
  BACKSCROLL_TEST_TRAINED_MODEL: path,
  BACKSCROLL_TEST_TRAINED_LLAMA_SERVER,
  BACKSCROLL_TEST_OLLAMA,
} = process.env;
const model = { provider: 'p', model: 'smol' };
const BAKERY = [
  'I am building a bakery website called Crumb. We decided to use PostgreSQL for the orders.',
  'PostgreSQL is a good fit for orders.',
];
const OUR_WORDS = /<\/?conversation>|<\|im_|at most \w+ (words|lines)|trained by|Write only/;

async function embedded() {
  const { engine } = await engineInThisThread();
  const generate = engine.generate.bind(engine);
  vi.spyOn(engine, 'generate').mockImplementation((job, ...rest) =>
    generate({ ...job, temperature: 0 }, ...rest),
  );
  return { engine, list: () => [{ id: 'smol', path, trainedWindow: 2048 }] };
}

describe.skipIf(!path).each([
  ['embedded', ''],
  ['compatible', BACKSCROLL_TEST_TRAINED_LLAMA_SERVER],
  ['ollama', BACKSCROLL_TEST_OLLAMA],
])('a trained model on the %s engine', { timeout: 240_000 }, (kind, baseUrl) => {
  const setUp = async (more) =>
    compacting([...BAKERY, 'Thanks.', 'Welcome.', 'Bye.', 'Bye.'], {
      kind,
      baseUrl,
      model: 'smol',
      local: kind === 'embedded' ? await embedded() : undefined,
      ...more,
    });

  test('is stopped, refuses what does not fit, then answers and ends by itself', async () => {
    const { start, turns, replyIn } = await setUp();
    const patiently = (check) => vi.waitUntil(check, { timeout: 200_000, interval: 5 });
    async function ask(text) {
      const chat = await start(text);
      await patiently(() => turns.live().length === 0);
      return replyIn(chat);
    }
    const story = await start('Tell me a long story about a fox.');
    await patiently(() => turns.live()[0].message.content);
    await turns.stop(story);
    expect(await replyIn(story)).toMatchObject({ status: 'stopped', content: expect.stringMatching(/\w/) });

    // Each digit is a token, so our estimate is too low and the engine has to refuse.
    expect((await ask('1234567890'.repeat(300))).error).toContain('room');

    const { content, status } = await ask('What is the capital of France? Answer in one word.');
    expect([content, status]).toEqual([expect.stringContaining('Paris'), undefined]);
    expect(content).not.toMatch(OUR_WORDS);
  });

  test('answers from the passages that a prompt carries', async () => {
    const { chat: id, start, turns, replyIn } = await setUp({ overrides: { contextWindow: 640 } });
    const files = [
      ['Garden', 'Water the tomatoes every morning.'],
      ['Bakery site', BAKERY[0]],
    ].map(([title, text]) => excerptFrom({ id, title, text, date: '2026-04-03T12:00:00Z' }));
    const chat = await start('Which database did we decide to use for the orders?', { files });
    // It may go on to repeat itself for minutes.
    const hasAnswered = () => turns.live().every(({ message }) => message.content.includes('PostgreSQL'));
    await vi.waitUntil(hasAnswered, { timeout: 200_000, interval: 5 });
    await turns.stop(chat);
    const { content, citable } = await replyIn(chat);
    expect(content).toContain('PostgreSQL');
    expect(Object.values(citable)).toEqual([[1, 2]]);
  });

  test('writes a title, notes and a summary from the chat, and not from its instructions', async () => {
    // A small window keeps a rambling answer short.
    const services = await setUp({ overrides: { contextWindow: 640 } });
    const { chat, read, compact } = services;
    const { title: before } = await read(chat);
    const untitled = { title: before, prompt: 'My tomato leaves are going yellow' };
    await nameChat(services, chat, untitled, { content: 'That is often from too much water.' }, model);

    const notes = [];
    const memory = {
      whyNoWritingIn: async () => undefined,
      addLogEntries: async ({ texts }) => {
        notes.push(...texts);
        return [];
      },
    };
    const { warning } = await compact({ note: (job) => noteWhatMatters({ ...services, memory }, job) });
    const { title, summaries } = await read(chat);
    expect(warning).toBeUndefined();
    if (title !== before) expect(title).toMatch(/tomato|yellow/i);
    expect(summaries[0].text).toMatch(/Crumb|PostgreSQL|bakery/);
    expect([title, summaries[0].text, ...notes].join('\n')).not.toMatch(OUR_WORDS);
  });
});
