import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { button, chatList, openFromList, transcript } from './support/actions';
import { expect, test } from './support/fixtures';

test('rename, delete with Undo, restore from the Trash, and erase', async ({ user }) => {
  await user.haveChat('Herbs', ['Basil?', 'Zanzibarian sunshine.']);
  const { page } = await user.launch();
  await openFromList(page, 'Herbs');
  await page.keyboard.press('F2');
  await page.getByRole('textbox', { name: 'Chat title' }).fill('Kitchen garden');
  await page.keyboard.press('Enter');
  const row = chatList(page).getByRole('button', { name: 'Kitchen garden' });

  await row.click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Move to Trash' }).click();
  await expect(row).toHaveCount(0);
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(transcript(page)).toContainText('Zanzibarian sunshine.');

  await row.press('Delete');
  await button(page, 'Trash').click();
  await page.getByRole('button', { name: 'Restore Kitchen garden' }).click();
  await expect(page.getByText('The Trash is empty.')).toBeVisible();

  await row.press('Delete');
  await button(page, 'Trash').click();
  await page.getByRole('button', { name: 'Empty Trash' }).click();
  await button(page, 'Erase').click();
  await expect(page.getByText('The Trash is empty.')).toBeVisible();
  expect(user.filesHolding('anzibarian')).toEqual([]);
});

test('a list’s menu is for the row that was clicked, and closes if that row goes', async ({ user }) => {
  const id = await user.haveChat('Herbs', ['Basil?', 'Sunshine.']);
  await user.haveChat('Roots', ['Beet?', 'Rain.']);
  user.write('backscroll/library/memory/projects/Garden.md', 'Water at dusk.');
  const { page } = await user.launch();
  const menu = page.getByRole('menu');
  const row = (name) => chatList(page).getByRole('button', { name });
  const menuOf = (target) => target.click({ button: 'right' });

  await menuOf(button(chatList(page), 'Today'));
  await menuOf(row('Herbs'));
  await menu.getByRole('menuitem', { name: 'Rename' }).click();
  const field = page.getByRole('textbox', { name: 'Chat title' });
  await expect(field).toHaveValue('Herbs');
  const keepsOwnMenu = (input) =>
    input.dispatchEvent(new MouseEvent('contextmenu', { bubbles: true, cancelable: true }));
  expect(await field.evaluate(keepsOwnMenu)).toBe(true);
  await field.press('Escape');

  await menuOf(row('Roots'));
  await expect(menu).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(row('Roots')).toBeFocused();

  await menuOf(button(page, 'Garden'));
  await menu.getByRole('menuitem', { name: 'Archive' }).click();
  await expect(page.getByText('Archived “Garden”')).toBeVisible();

  await button(page, 'Library').click();
  await menuOf(page.getByRole('row', { name: 'Roots' }));
  await menu.getByRole('menuitem', { name: 'Move to Trash' }).click();
  await expect(page.getByText('Moved “Roots” to the Trash')).toBeVisible();

  await menuOf(row('Herbs'));
  await expect(menu).toBeVisible();
  await user.json('delete', id);
  await expect(menu).toHaveCount(0);
});

test('the list groups by day and draws only what is in view', async ({ user }) => {
  const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
  const chats = Array.from({ length: 1500 }, (_, n) => ({
    title: `Chat ${n}.`,
    date: daysAgo(n),
    history: [{ role: 'user', content: 'Hi' }],
  }));
  await user.json('import', user.write('chats.json', chats));
  const { page } = await user.launch();
  await expect(chatList(page).getByRole('heading')).toContainText(['Today', 'Yesterday', 'Previous 7 days']);
  expect(await chatList(page).getByRole('button').count()).toBeLessThan(40);
  await chatList(page).hover();
  await expect(async () => {
    await page.mouse.wheel(0, 100_000);
    await expect(chatList(page).getByText('Chat 1499.')).toBeInViewport({ timeout: 500 });
  }).toPass();

  await page.keyboard.press('ControlOrMeta+b');
  await expect(chatList(page)).toBeHidden();
  await page.keyboard.press('ControlOrMeta+b');
  await expect(chatList(page).getByText('Chat 1499.')).toBeInViewport();
});

test('files added, edited and damaged by hand show up, and a bad one harms only itself', async ({ user }) => {
  await user.haveChat('Sound', ['Fine?', 'Fine.']);
  const { page } = await user.launch();
  const path = join(user.library, 'chats/by hand.json');
  const chat = (content: string) =>
    JSON.stringify({ title: 'By hand', history: [{ role: 'user', content }] });
  writeFileSync(path, chat('First wording'));
  await openFromList(page, 'By hand');
  writeFileSync(path, chat('Second wording'));
  await expect(transcript(page)).toContainText('Second wording');

  writeFileSync(path, '{"title": "By hand", "history": [');
  await page.getByRole('button', { name: '1 unreadable file' }).click();
  await expect(page.getByRole('dialog')).toContainText('chats/by hand.json');
  expect(readFileSync(path, 'utf8')).toBe('{"title": "By hand", "history": [');
  await page.getByRole('button', { name: 'Discard' }).click();
  await expect(page.getByText('Every file can be read.')).toBeVisible();
  await page.getByRole('button', { name: 'Close' }).click();
  await expect(chatList(page).getByRole('button')).toContainText(['Sound']);
});

test('a library that has gone is reported, not replaced, and is picked up when it returns', async ({
  user,
}) => {
  await user.haveChat('Precious', ['Still there?', 'Yes.']);
  renameSync(user.library, `${user.library}-away`);
  const { page } = await user.launch();
  await expect(page.getByRole('alert')).toContainText('is missing');
  expect(await user.run(['list'])).toMatchObject({ code: 1, stderr: expect.stringContaining('is missing') });
  renameSync(`${user.library}-away`, user.library);
  await expect(page.getByRole('alert')).toHaveCount(0);
  await openFromList(page, 'Precious');
});
