import type { Locator } from '@playwright/test';
import { range } from 'es-toolkit';
import { button, chatList, composer, openFromList, send, slider, transcript } from './support/actions';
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
  await expect(composer(page)).toBeFocused();
  await page.keyboard.press('F2');
  await expect(page.getByRole('textbox', { name: 'Chat title' })).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(composer(page)).toBeFocused();

  await composer(page).clear();
  const window = await app.browserWindow(page);
  await window.evaluate((each) => {
    each.setContentSize(800, 600);
    each.webContents.setZoomFactor(2);
  });
  await expect(chatList(page)).toBeHidden();
  await expect(button(page, 'Send')).toBeInViewport({ ratio: 1 });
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

  await button(page, 'Memory').click();
  await expect(page.getByText('That could not be shown. Broken on purpose').first()).toBeVisible();
  await openFromList(page, 'Herbs');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('Broken on purpose');
  await expect(composer(page)).toBeEditable();

  await page.getByRole('button', { name: 'Reload the window' }).click();
  await openFromList(page, 'Herbs');
  await expect(transcript(page)).toContainText('Full sun.');
});

/** What is under the pointer, in the middle of a row's list, on each frame of a scroll. */
const pointedAtWhileScrolling = (row: Locator) =>
  row.evaluate(async (element) => {
    let list = element;
    while (getComputedStyle(list).overflowY !== 'auto') list = list.parentElement;
    const { x, y, width, height } = list.getBoundingClientRect();
    const found = new Set<string>();
    for (const by of [2, -2, 2, -2, 2, -2]) {
      list.scrollBy({ top: by });
      await new Promise(requestAnimationFrame);
      const pointedAt = document.elementFromPoint(x + width / 2, y + height / 2);
      found.add(pointedAt === list ? 'the list' : 'a row');
    }
    return [...found];
  });

test('a list that is still scrolling takes clicks', async ({ user }) => {
  const history = range(80).map((n) => ({ role: 'user', content: `Prompt ${n}` }));
  const chats = range(40).map((n) => ({ title: `Chat ${n}.`, date: '2026-01-01', history }));
  await user.json('import', user.write('chats.json', chats));
  const { page } = await user.launch('--chat', 'Chat 0.');
  async function expectClickable(row: Locator) {
    await expect(row).toBeInViewport();
    expect(await pointedAtWhileScrolling(row)).toEqual(['a row']);
  }

  await expectClickable(transcript(page).getByText('Prompt 79'));
  await expectClickable(chatList(page).getByRole('button').first());
  await send(page, '/his');
  await expectClickable(page.getByRole('region', { name: 'Exchanges' }).getByText('Prompt 79'));
  await page.keyboard.press('ControlOrMeta+Shift+o');
  await expectClickable(page.getByRole('option', { selected: true }));
});
