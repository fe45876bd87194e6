// Real engines serving build/scripted-model. `.ci/with-engines` starts them and sets these addresses.
import { describe, expect, test } from 'vitest';
import { chatting, PNG, stallingAfter } from '../../features/chat/test-support';

const { BACKSCROLL_TEST_LLAMA_SERVER, BACKSCROLL_TEST_OLLAMA } = process.env;

for (const [name, kind, baseUrl] of [
  ['llama-server', 'compatible', BACKSCROLL_TEST_LLAMA_SERVER],
  ['Ollama', 'ollama', BACKSCROLL_TEST_OLLAMA],
]) {
  describe.skipIf(!baseUrl)(name, () => {
    const setUp = (more) => chatting({ kind, baseUrl, model: 'scripted', ...more });

    test('says its context size, streams a reply and counts it as free', async () => {
      const { models, ask, events } = await setUp();
      expect(await models.describe({ provider: 'p', model: 'scripted' })).toMatchObject({
        contextWindow: 2048,
      });
      const reply = await ask('Hello');
      expect(reply).toMatchObject({ content: 'Scripted greetings to you.', usage: { output: 5, cost: 0 } });
      expect(reply.status).toBeUndefined();
      expect(events.filter((event) => event.name === 'reply.delta').length).toBeGreaterThan(1);
    });

    test('keeps reasoning apart from the answer', async () => {
      const { ask } = await setUp();
      expect(await ask('#think')).toMatchObject({ reasoning: 'Weighing it up.', content: 'It is four.' });
    });

    test('Stop keeps the reply so far, and the next one is answered', async () => {
      const { start, until, turns, replyIn, ask } = await setUp({ answer: stallingAfter(40) });
      const chat = await start('#long');
      await until(() => turns.live()[0].message.content.includes('and on'));
      await turns.stop(chat);
      expect(await replyIn(chat)).toMatchObject({
        status: 'stopped',
        content: expect.stringContaining('and on'),
      });
      expect((await ask('Hello')).content).toBe('Scripted greetings to you.');
    });

    test('a reply that fills the window is marked as cut short', async () => {
      const { ask } = await setUp();
      expect(await ask(`${'x'.repeat(1980)} #long`)).toMatchObject({
        status: 'interrupted',
        error: expect.stringContaining('length limit'),
      });
    });

    // Our estimate is a quarter of this model's count, so it is the engine that has to refuse.
    test('a history that overflows is refused, and not cut', async () => {
      const { ask, sent } = await setUp();
      const { chat } = await ask('x'.repeat(1500));
      expect(await ask('y'.repeat(1500), { chat })).toMatchObject({
        status: 'failed',
        error: expect.stringContaining('more than the model has room for'),
      });
      expect(sent).toHaveLength(2);
    });

    test('an image for a model that cannot see is refused, and not ignored', async () => {
      const { ask, sent } = await setUp();
      const reply = await ask('Look', { files: [{ name: 'dot.png', media_type: 'image/png', bytes: PNG }] });
      expect(reply).toMatchObject({
        status: 'failed',
        error: expect.stringContaining('choose another model'),
      });
      expect(sent.length).toBeLessThan(2);
    });
  });
}
