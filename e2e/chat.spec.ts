import { composer, send, textsSent, transcript } from './support/actions';
import { expect, test } from './support/fixtures';

const ENDLESS = { content: 'tick '.repeat(4000) };
const SLOWLY = { chunkSize: 5, latency: 20 };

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

test('a reply that stands still under Search is not taken for a silent one', async ({ user, model }) => {
  model.onMessage('Count', { content: 'one two '.repeat(500) }, { latency: 50, chunkSize: 8 });
  const { page } = await user.launch();
  await send(page, 'Count');
  await expect(transcript(page)).toContainText('one two');
  await page.keyboard.press('ControlOrMeta+k');
  await expect(page.getByRole('dialog')).toBeVisible();
  await page.evaluate(() => {
    const { now } = Date;
    Date.now = () => now() + 60_000;
  });
  // Long enough for the page to look at its clock.
  await page.waitForTimeout(600);
  await expect(page.getByText('Nothing has come from')).toBeHidden({ timeout: 2000 });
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
