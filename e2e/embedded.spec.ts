import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ElectronApplication } from '@playwright/test';
import { GREETING, startHub, writeScriptedModel } from '../electron/models/embedded/test-support';
import { expectAccessible } from './support/accessibility';
import { ask, button, openSettings, send, transcript } from './support/actions';
import { isRunning } from './support/app';
import { expect, test } from './support/fixtures';

const engines = (app: ElectronApplication) =>
  app.evaluate(({ app }) =>
    app
      .getAppMetrics()
      .filter(({ name }) => name === 'Backscroll model')
      .map(({ pid }) => pid),
  );

test('a newcomer downloads a model over a bad connection, chats with it, and removes it', async ({
  user,
}) => {
  const model = 'Qwen 3.5 0.8B';
  using hub = await startHub(readFileSync(writeScriptedModel(user.folder)));
  hub.faults = [{ stallAfter: 100_000 }, { stallAfter: 100_000 }, { cutAfter: 0 }];
  user.env.HF_ENDPOINT = hub.address;
  const { app, page } = await user.launch();
  const progress = page.getByRole('progressbar', { name: model });

  await button(page, 'Use a local model').click();
  await expect(page.getByText('About 800 MB · Apache 2.0 licence')).toBeVisible();
  expect([hub.requests, await engines(app)]).toEqual([0, []]);
  await button(page, `Download ${model}`).click();
  await expect(progress).toHaveAttribute('value', '100000');
  await expectAccessible(page);
  await button(page, `Cancel ${model}`).click();
  await button(page, `Resume ${model}`).click();
  await expect(progress).toHaveAttribute('value', '200000');
  hub.cut();
  await expect(page.getByRole('alert')).toContainText('broke off');
  await expect(button(page, `Use ${model}`)).toBeHidden();
  await button(page, `Resume ${model}`).click();
  await expect(page.getByText(`Model: ${model}`)).toBeAttached();
  await button(page, `Use ${model}`).click();
  expect(hub.starts).toEqual([0, 100_000, 200_000, 200_000]);

  await expect(page.getByRole('dialog')).toBeHidden();
  await ask(page, 'Hello', GREETING);

  await openSettings(page, 'Local models');
  await button(page, `Remove ${model}`).click();
  await button(page, 'Remove').click();
  await expect(button(page, `Download ${model}`)).toBeVisible();
  expect([user.filesUnder(join(user.home, 'models')), await engines(app)]).toEqual([[], []]);
});

test('-m takes a file; the engine stops when told, and its death costs one reply', async ({ user }) => {
  writeScriptedModel(user.folder);
  // So much room that the endless reply is still going when it is interrupted.
  user.write('backscroll/config/settings.json', {
    modelOverrides: { 'embedded/scripted': { contextWindow: 16_384 } },
  });
  const { app, page } = await user.launch();
  const reply = transcript(page).getByRole('article').last();
  await user.run(['-m', 'missing.gguf'], { withDisplay: true });
  await expect(page.getByText(/There is no file at .*missing\.gguf/).first()).toBeVisible();
  await user.run(['-m', 'scripted.gguf'], { withDisplay: true });
  await expect(button(page, 'Model: scripted')).toBeVisible();

  await send(page, '#long');
  await expect(reply).toContainText('and on');
  await button(page, 'Stop').click();
  await expect(reply).toContainText('Stopped');

  await page.keyboard.press('ControlOrMeta+n');
  await expect(reply).toBeHidden();
  await send(page, '#long');
  await expect(reply).toContainText('and on');
  const [engine] = await engines(app);
  process.kill(engine, 'SIGKILL');
  await expect(transcript(page)).toContainText('The model stopped unexpectedly');

  await page.keyboard.press('ControlOrMeta+n');
  await expect(reply).toBeHidden();
  await ask(page, '#think', 'It is four.');
  await expect(reply).not.toContainText('<think>');

  const [second] = await engines(app);
  await app.close();
  await expect.poll(() => isRunning(second)).toBe(false);
});
