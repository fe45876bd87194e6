import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expectAccessible } from './support/accessibility';
import { button, composer, transcript } from './support/actions';
import { expect, test } from './support/fixtures';
import { bin } from './support/user';

const chat = (title: string, ...texts: string[]) => ({
  title,
  history: texts.map((content, position) => ({ role: position % 2 ? 'assistant' : 'user', content })),
});
const CHATS = [
  chat('Sourdough', 'My loaf is dense and never rises', 'Feed the starter twice a day.'),
  chat('Focaccia', 'How wet should the dough be?', 'About 80% water. Bake it in an oiled tray.'),
  chat('Knee', 'It hurts below my kneecap after jogging', 'Rest for a week, then shorten your stride.'),
];

test('a download that fails says so, and search by words carries on', async ({ user, model }) => {
  await user.json('import', user.write('chats.json', CHATS));
  user.env.HF_ENDPOINT = model.url;
  const { page } = await user.launch();
  const dialog = page.getByRole('dialog', { name: 'Search' });
  await page.keyboard.press('ControlOrMeta+k');
  await expect(dialog).toContainText('It downloads a model of 221 MB.');
  await button(dialog, 'Search by meaning').click();
  await expect(dialog.getByRole('alert')).toContainText('refused the download');
  await dialog.getByRole('combobox').fill('kneecap');
  await expect(dialog.getByRole('option')).toHaveText([/Knee/]);
  await button(dialog, 'No thanks').click();
  await expect(dialog.getByRole('region', { name: 'Search by meaning' })).toBeHidden();
  expect(await user.json('meaning', 'status')).toMatchObject({ enabled: false, embedded: 0, total: 6 });
});

test('Ctrl+C stops the command, which says so', async ({ user }) => {
  test.skip(process.platform === 'win32', 'It has no process groups.');
  const silent = createServer().listen(0, '127.0.0.1').unref();
  await once(silent, 'listening');
  const env = { ...user.env, HF_ENDPOINT: `http://127.0.0.1:${silent.address().port}` };
  const command = spawn(process.execPath, [bin, 'meaning', 'enable'], { env, detached: true });
  await once(silent, 'request');
  // As a terminal does, to the launcher and to what that started.
  process.kill(-command.pid, 'SIGINT');
  expect(await text(command.stderr)).toContain('Stopped. What is done is kept');
});

test('late results by meaning move no row that the user has come to, nor does coming back', async ({
  user,
}) => {
  const chats = ['A', 'B', 'C', 'D'].map((title) => chat(`Chat ${title}`, `Plum ${title}`));
  await user.json('import', user.write('chats.json', chats));
  const { app, page } = await user.launch();
  // A model that reverses the order of words, and answers only when it is let.
  const gate = await app.evaluateHandle(({ ipcMain }) => {
    const real = ipcMain._invokeHandlers.get('call');
    const gate = { ...Promise.withResolvers() };
    ipcMain.removeHandler('call');
    ipcMain.handle('call', async (event, name, input) => {
      if (name === 'meaning.state') return { value: { enabled: true, embedded: 4, total: 4 } };
      if (name !== 'meaning.search') return real(event, name, input);
      await gate.promise;
      Object.assign(gate, Promise.withResolvers());
      const { value } = await real(event, 'search', { ...input, filter: {} });
      return { value: { ...value, hits: value.hits.toReversed() } };
    });
    return gate;
  });
  const dialog = page.getByRole('dialog', { name: 'Search' });
  const [options, selected] = [dialog.getByRole('option'), dialog.getByRole('option', { selected: true })];
  await page.keyboard.press('ControlOrMeta+k');
  await dialog.getByRole('combobox').fill('plum');
  await expect(dialog.getByRole('status')).toHaveText('4 results');
  const [a, b, c, d] = await options.allTextContents();
  await page.keyboard.press('ArrowDown');
  await gate.evaluate((each) => each.resolve());
  await expect(options).toHaveText([a, b, d, c]);
  await expect(selected).toHaveText(b);

  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(transcript(page)).toContainText('Plum');
  await page.keyboard.press('ControlOrMeta+k');
  await expect(options).toHaveText([a, b, d, c]);
  await expect(selected).toHaveText(d);
});

test('search by meaning: one click, the same hits as the command, related chats and new ones', async ({
  user,
}) => {
  test.skip(!process.env.BACKSCROLL_TEST_MODELS, 'The embedding model could not be downloaded.');
  test.slow();
  user.env.BACKSCROLL_MODELS = process.env.BACKSCROLL_TEST_MODELS;
  await user.json('import', user.write('chats.json', CHATS));
  const { app, page } = await user.launch();
  const setBattery = (isOn: boolean) =>
    app.evaluate(({ powerMonitor }, isOn) => {
      powerMonitor.isOnBatteryPower = () => isOn;
      powerMonitor.emit(isOn ? 'on-battery' : 'on-ac');
    }, isOn);
  const dialog = page.getByRole('dialog', { name: 'Search' });
  const [box, options] = [dialog.getByRole('combobox'), dialog.getByRole('option')];
  const covers = (embedded: number) =>
    expect
      .poll(() => user.json('meaning', 'status'), { timeout: 60_000 })
      .toMatchObject({ enabled: true, embedded });

  await page.keyboard.press('ControlOrMeta+k');
  await expect(button(dialog, 'Search by meaning')).toBeVisible();
  await expectAccessible(page);
  await setBattery(true);
  await button(dialog, 'Search by meaning').dblclick();
  await expect(dialog).toContainText('It goes on when you plug in.', { timeout: 60_000 });
  expect((await user.run(['recall', 'sore legs'])).stderr).toContain('covers 0%');
  await setBattery(false);
  await covers(6);
  await box.fill('Knieschmerzen beim Laufen');
  await expect(options).toHaveText([/Knee/]);
  await expect(dialog.getByRole('region', { name: 'Preview' })).toContainText('kneecap');
  expect(await user.json('search', 'Knieschmerzen beim Laufen')).toMatchObject([{ title: 'Knee' }]);

  await box.fill('my bread comes out flat and heavy');
  await expect(options.first()).toContainText('Sourdough');
  await page.keyboard.press('Enter');
  await expect(transcript(page)).toContainText('never rises');
  await button(page, 'Related chats').click();
  await page
    .getByRole('dialog', { name: 'Related chats' })
    .getByRole('button', { name: /Focaccia/ })
    .click();
  await expect(transcript(page)).toContainText('oiled tray');
  await composer(page).pressSequentially('@leg pain from running');
  await expect(page.getByRole('option').first()).toContainText('Knee');

  await user.json('import', user.write('more.json', chat('Tyre', 'My bicycle has a puncture')));
  await covers(7);
  expect(await user.json('meaning', 'disable')).toMatchObject({ enabled: false });
  expect(await user.json('search', 'Knieschmerzen beim Laufen')).toEqual([]);
});
