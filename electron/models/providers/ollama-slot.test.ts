import { expect, onTestFinished, test, vi } from 'vitest';
import { addressOn, chatting, stallingAfter, startMock } from '../../features/chat/test-support';

/** Stops a reply and asks again. Returns what Ollama was asked in between. */
async function afterStop({ isStuck = false, isLoaded = true }) {
  const mock = await startMock();
  mock.onMessage(/./, { content: 'A reply of some length. '.repeat(9) });
  const timeout = AbortSignal.timeout;
  const hurried = vi.spyOn(AbortSignal, 'timeout').mockImplementation((ms) => timeout(isStuck ? 20 : ms));
  onTestFinished(() => hurried.mockRestore());
  const stall = stallingAfter(2);
  let hasLostSlot = false;
  function answer(request, init) {
    const { url, body } = request;
    if (url.pathname === '/api/tags') return Response.json({ models: [] });
    if (url.pathname === '/api/ps') return Response.json({ models: isLoaded ? [{ name: 'm:latest' }] : [] });
    if (body.keep_alive === 0) {
      [hasLostSlot, isLoaded] = [false, false];
      return Response.json({ done: true });
    }
    if (!hasLostSlot) return stall(request, init);
    return new Promise((_, reject) =>
      init.signal.addEventListener('abort', () => reject(init.signal.reason)),
    );
  }
  const { start, until, turns, ask, sent } = await chatting({
    kind: 'ollama',
    baseUrl: addressOn(mock, 'ollama'),
    model: 'm',
    answer,
  });
  const chat = await start('First');
  await until(() => turns.live()[0].message.content);
  hasLostSlot = isStuck;
  await turns.stop(chat);
  expect((await ask('Second')).content).toContain('A reply');
  return sent.slice(1, -1).map(({ body }) => body);
}

const probe = { messages: [{ content: 'First' }], options: { num_predict: 1 } };

test('a model that is stuck after Stop is unloaded, and answers again', async () => {
  expect(await afterStop({ isStuck: true })).toMatchObject([probe, { model: 'm', keep_alive: 0 }]);
});

test('a sound model stays loaded, with the chat in its cache', async () => {
  expect(await afterStop({})).toMatchObject([probe]);
});

test('a model that is not loaded is asked nothing', async () => {
  expect(await afterStop({ isLoaded: false })).toEqual([]);
});
