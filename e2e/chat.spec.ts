import { ask, composer, send, textsSent, transcript } from './support/actions';
import { expect, test } from './support/fixtures';

const ENDLESS = { content: 'tick '.repeat(4000) };
const SLOWLY = { chunkSize: 5, latency: 20 };

test('a reply is Markdown with highlighted, copyable code, and its HTML stays text', async ({
  user,
  model,
}) => {
  model.onMessage('Show me', {
    content: '**Bold** `x` List<String> <img src=x>\n\n```python\ndef f():\n    return 1\n```',
  });
  const { app, page } = await user.launch();
  await ask(page, 'Show me', 'List<String> <img src=x>');
  await expect(transcript(page).locator('strong')).toHaveText('Bold');
  await expect(transcript(page).locator('.hljs-keyword')).toHaveText(['def', 'return']);
  await page.getByRole('button', { name: 'Copy code' }).click();
  await expect
    .poll(() => app.evaluate(({ clipboard }) => clipboard.readText()))
    .toBe('def f():\n    return 1');
  expect(await user.json('list')).toMatchObject([{ title: 'Show me', agent: 'backscroll', messages: 2 }]);
});

test('Stop keeps the partial reply', async ({ user, model }) => {
  model.onMessage('Count', ENDLESS, SLOWLY);
  const { page } = await user.launch();
  await send(page, 'Count');
  await expect(transcript(page)).toContainText('tick tick tick');
  await page.getByRole('button', { name: 'Stop' }).click();
  await expect(transcript(page)).toContainText('Stopped');
  const [{ id }] = await user.json('list');
  expect((await user.json('show', id)).history[1]).toMatchObject({
    status: 'stopped',
    content: expect.stringMatching(/^(tick ){3}/),
  });
});

test('an error appears in place, and Retry answers the same prompt', async ({ user, model }) => {
  model.onMessage('Hello', { content: 'Hi.' });
  const { page } = await user.launch('-m', 'some-model');
  await expect(page.getByRole('button', { name: 'some-model' })).toBeVisible();
  model.nextRequestError(401, { message: 'Bad key test-key' });
  await send(page, 'Hello');
  await expect(transcript(page).getByRole('alert')).toContainText('did not accept the key');
  await page.getByRole('button', { name: 'Retry' }).click();
  await expect(transcript(page).getByRole('article').last()).toContainText('Hi.');
  await expect(transcript(page).getByRole('alert')).toHaveCount(0);
  expect(textsSent(model, 'Hello')).toEqual(['Hello']);
  expect(model.getLastRequest().body.model).toBe('some-model');
  expect(user.filesHolding('test-key')).toEqual([]);
});

test('without a provider the prompt stays in the composer', async ({ user }) => {
  const { page } = await user.launch();
  await send(page, 'Anyone there?');
  await expect(page.getByRole('alert')).toContainText('Connect a provider');
  await expect(composer(page)).toHaveValue('Anyone there?');
});

test('the view follows a reply until the reader scrolls up', async ({ user, model }) => {
  model.onMessage(
    'List',
    { content: Array.from({ length: 2000 }, (_, n) => `Line ${n}.`).join('\n\n') },
    { chunkSize: 20, latency: 15 },
  );
  const { page } = await user.launch();
  await send(page, 'List');
  const scrollTop = () => transcript(page).evaluate((element) => element.scrollTop);
  await expect.poll(scrollTop).toBeGreaterThan(600);
  await transcript(page).hover();
  await page.mouse.wheel(0, -100_000);
  await expect.poll(scrollTop).toBe(0);
  const shown = await transcript(page).locator('p').count();
  await expect.poll(() => transcript(page).locator('p').count()).toBeGreaterThan(shown + 20);
  expect(await scrollTop()).toBe(0);
  await page.getByRole('button', { name: 'Jump to the latest message' }).click();
  await expect.poll(scrollTop).toBeGreaterThan(600);
});

test('quitting during a reply saves what had arrived', async ({ user, model }) => {
  model.onMessage('Count', ENDLESS, SLOWLY);
  const { app, page } = await user.launch();
  await send(page, 'Count');
  await expect(transcript(page)).toContainText('tick tick');
  await app.close();
  const [{ id }] = await user.json('list');
  expect((await user.json('show', id)).history[1]).toMatchObject({
    status: 'stopped',
    content: expect.stringContaining('tick tick'),
  });
});
