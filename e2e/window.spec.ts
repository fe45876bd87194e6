import { chatList, composer, openFromList, slider, transcript } from './support/actions';
import { expect, test } from './support/fixtures';

test('the public names are unambiguous, and a zoomed window keeps room for the chat', async ({ user }) => {
  const id = await user.haveChat('Message chats', ['Search my message history', 'The focus is on chats.']);
  const { app, page } = await user.launch('--session', id);
  await transcript(page).getByRole('button', { name: 'Edit' }).click();
  await page.keyboard.press('ControlOrMeta+f');
  await expect(page.getByPlaceholder('Find in this chat')).toBeFocused();
  for (const named of [composer, chatList, slider]) await expect(named(page)).toHaveCount(1);
  await page.keyboard.press('ControlOrMeta+i');
  await expect(composer(page)).toBeFocused();

  await composer(page).fill('/');
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('history');
  await expect(page.getByRole('dialog', { name: 'Search' })).toHaveCount(1);
  await expect(page.getByRole('option')).toHaveText([/Search my message history/]);
  await page.keyboard.press('Escape');

  await composer(page).clear();
  const window = await app.browserWindow(page);
  await window.evaluate((each) => {
    each.setContentSize(800, 600);
    each.webContents.setZoomFactor(2);
  });
  await expect(chatList(page)).toBeHidden();
  await expect(page.getByRole('button', { name: 'Send', exact: true })).toBeInViewport({ ratio: 1 });
  await expect(transcript(page)).toBeInViewport();
  await page.getByRole('button', { name: 'Show the chat list' }).click();
  await expect(chatList(page)).toBeVisible();
  await page.getByRole('button', { name: 'Hide the chat list' }).click();
  await expect(chatList(page)).toBeHidden();
});

test('a fault in drawing is shown in its place, and the rest of the window goes on', async ({ user }) => {
  await user.haveChat('Herbs', ['Basil?', 'Full sun.']);
  const { page } = await user.launch();
  await page.evaluate(() => {
    const fail = () => {
      throw new Error('Broken on purpose');
    };
    // The first is used by the Memory page, and the second by the transcript.
    Map.groupBy = fail;
    Element.prototype.scrollTo = fail;
  });

  await page.getByRole('button', { name: 'Memory', exact: true }).click();
  await expect(page.getByText('That could not be shown. Broken on purpose').first()).toBeVisible();
  await openFromList(page, 'Herbs');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('Broken on purpose');
  await expect(composer(page)).toBeEditable();

  await page.getByRole('button', { name: 'Reload the window' }).click();
  await openFromList(page, 'Herbs');
  await expect(transcript(page)).toContainText('Full sun.');
});
