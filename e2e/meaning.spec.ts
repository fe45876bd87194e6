import { expectAccessible } from './support/accessibility';
import { button, transcript } from './support/actions';
import { expect, test } from './support/fixtures';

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

test('search by meaning: one click, the same hits as the command, related chats and new ones', async ({
  user,
}) => {
  test.skip(!process.env.BACKSCROLL_TEST_MODELS, 'The embedding model could not be downloaded.');
  test.slow();
  user.env.BACKSCROLL_MODELS = process.env.BACKSCROLL_TEST_MODELS;
  await user.json('import', user.write('chats.json', CHATS));
  const { page } = await user.launch();
  const dialog = page.getByRole('dialog', { name: 'Search' });
  const [box, options] = [dialog.getByRole('combobox'), dialog.getByRole('option')];
  const covers = (embedded: number) =>
    expect
      .poll(() => user.json('meaning', 'status'), { timeout: 60_000 })
      .toMatchObject({ enabled: true, embedded });

  await page.keyboard.press('ControlOrMeta+k');
  await expect(button(dialog, 'Search by meaning')).toBeVisible();
  await expectAccessible(page);
  await button(dialog, 'Search by meaning').dblclick();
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

  await user.json('import', user.write('more.json', chat('Tyre', 'My bicycle has a puncture')));
  await covers(7);
  expect(await user.json('meaning', 'disable')).toMatchObject({ enabled: false });
  expect(await user.json('search', 'Knieschmerzen beim Laufen')).toEqual([]);
});
