import { once } from 'node:events';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expectAccessible } from './support/accessibility';
import { button, chatList, openFromList, send, transcript } from './support/actions';
import { answerPicker } from './support/app';
import { expect, test } from './support/fixtures';
import type { User } from './support/user';

/** Chat 0 is the newest. */
async function haveChats(user: User, count: number, headOf = (_n: number) => ({})) {
  await user.json('list');
  for (let n = 0; n < count; n++) {
    const date = new Date(Date.now() - n * 3_600_000).toISOString();
    const history = [{ role: 'user', content: 'Hi' }];
    user.write(`backscroll/library/chats/${n}.json`, { title: `Chat ${n}.`, date, history, ...headOf(n) });
  }
  await user.json('list');
}

test('select by keyboard and mouse, then tag, move, filter, archive and delete, with undo', async ({
  user,
}) => {
  await haveChats(user, 330, (n) => (n >= 300 ? { agent: 'claude-code' } : {}));
  const { page } = await user.launch();
  const row = (n: number) => chatList(page).getByRole('button', { name: `Chat ${n}.` });
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const selection = page.getByRole('region', { name: 'Selected chats' });

  await row(0).waitFor();
  await press('ControlOrMeta+l');
  await expect(row(0)).toBeFocused();
  await press('End');
  await expect(row(301)).toBeFocused();
  await press('Home');
  await expect(row(0)).toBeFocused();
  await press('F2');
  await expect(page.getByRole('textbox', { name: 'Chat title' })).toBeFocused();
  await page.keyboard.type('Newest');
  await press('Enter');
  await expect(chatList(page).getByRole('button', { name: 'Newest' })).toBeFocused();
  await press('Delete');
  await expect(row(1)).toBeFocused();
  await press('ControlOrMeta+z');
  await expect(chatList(page).getByRole('button', { name: 'Newest' })).toBeVisible();
  await press('Home', 'ArrowDown', 'Shift+ArrowDown', 'Shift+ArrowDown');
  await expect(selection).toContainText('3 selected');
  await expect(row(3)).toBeFocused();
  await press('ArrowDown', 'Space');
  await expect(selection).toContainText('4 selected');
  await row(4).click({ modifiers: ['ControlOrMeta'] });
  await row(5).click({ modifiers: ['ControlOrMeta'] });
  await expect(selection).toContainText('4 selected');
  await expectAccessible(page);

  await button(page, 'Tags…').click();
  await page.getByRole('combobox').fill('Garden');
  await press('Enter');
  await expect(page.getByRole('option', { name: 'Garden 4' })).toBeChecked();
  await press('Escape');
  await button(page, 'Move to project…').click();
  await page.getByRole('combobox').fill('Home');
  await press('Enter');
  await expect(page.getByText('Moved 4 chats to “Home”')).toBeVisible();
  expect(await user.json('list', '--project', 'Home')).toHaveLength(4);

  await button(page, 'Tag').click();
  await page.getByRole('option', { name: 'Garden' }).click();
  await expect(chatList(page).getByRole('button')).toContainText(['1.', '2.', '3.', '5.']);
  await row(5).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Pin' }).click();
  await expect(chatList(page).getByRole('button')).toContainText(['5.', '1.', '2.', '3.']);
  await row(2).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Archive' }).click();
  await expect(page.getByText('3 of 330 chats')).toBeVisible();
  await button(page, 'Archived chats').click();
  await expect(chatList(page).getByRole('button')).toContainText(['Chat 2.']);

  await button(page, 'All').click();
  await row(5).press('ControlOrMeta+a');
  await expect(selection).toContainText('301 selected');
  await press('Delete');
  await expect(page.getByText('Moved 301 chats to the Trash')).toBeVisible();
  await chatList(page).getByRole('button', { name: 'Claude Code 28 chats' }).click();
  await expect(page.getByText('28 of 29 chats')).toBeVisible();
  await row(302).press('ControlOrMeta+z');
  await expect(page.getByText('30 of 330 chats')).toBeVisible();
});

test('chats that leave the list leave the selection, and Undo restores those that it still can', async ({
  user,
}) => {
  await haveChats(user, 9, (n) => ({ id: String(n).repeat(16), project: 'Home' }));
  const { page } = await user.launch();
  const row = (n: number) => chatList(page).getByRole('button', { name: `Chat ${n}.` });
  const selection = page.getByRole('region', { name: 'Selected chats' });
  async function select(...rows: number[]) {
    for (const n of rows) await row(n).click({ modifiers: ['ControlOrMeta'] });
  }
  await button(page, 'Project').click();
  await page.getByRole('option', { name: 'Home' }).click();
  await select(0, 1);
  await button(page, 'Move to project…').click();
  await page.getByRole('combobox').fill('Work');
  await page.keyboard.press('Enter');
  await expect(row(0)).toBeHidden();
  await expect(selection).toBeHidden();

  await select(2, 3, 4, 5, 6);
  const history = [{ role: 'user', content: 'Hi' }];
  user.write('backscroll/library/chats/2.json', { id: '2'.repeat(16), history, archived: true });
  await user.json('delete', '3333');
  await expect(selection).toContainText('3 selected');
  await row(4).press('Delete');
  await expect(page.getByText('Moved 3 chats to the Trash')).toBeVisible();
  expect(await user.json('list')).toHaveLength(5);

  await user.json('restore', '4444');
  rmSync(join(user.library, `trash/${'5'.repeat(16)}.json`));
  await row(7).press('ControlOrMeta+z');
  await expect(row(6)).toBeVisible();
  await expect(page.getByText('1 chat could not be restored')).toBeVisible();
});

test('a change to many chats shows before their files are written, and is taken back where it fails', async ({
  user,
}) => {
  await haveChats(user, 70, (n) => ({ id: String(n).padStart(16, '0'), project: 'Home' }));
  user.write('backscroll/library/memory/projects/Work.md', 'Notes');
  const { app, page } = await user.launch();
  const main = page.getByRole('main');
  const project = (name: string) => button(page.getByRole('region', { name: 'Projects' }), name);
  const lock = await app.evaluateHandle(
    (_, path) => new (process.getBuiltinModule('node:sqlite').DatabaseSync)(path, { timeout: 10_000 }),
    join(user.home, 'state/library.lock'),
  );
  const holdLock = () => lock.evaluate((each) => each.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE'));
  const releaseLock = () => lock.evaluate((each) => each.exec('ROLLBACK'));
  async function selectAll() {
    await main.locator('#chat-table').press('ControlOrMeta+a');
    await expect(main.getByRole('status')).toHaveText('70 selected');
  }
  await button(page, 'Library').click();
  await expect(project('Home')).toHaveText('Home70');

  await selectAll();
  await holdLock();
  await button(main, 'Move to project…').click();
  await page.getByRole('combobox').fill('Work');
  await page.keyboard.press('Enter');
  await expect(project('Work')).toHaveText('Work70');
  await expect(main.getByRole('row', { name: 'Chat 0.' })).toContainText('Work');
  expect(user.filesHolding('"Work"', user.library)).toEqual([]);
  await releaseLock();
  await expect(page.getByText('Moved 70 chats to “Work”')).toBeVisible();
  await expect(project('Home')).toBeHidden();

  // Undo means the change that is on show, and not the one before it.
  await selectAll();
  await holdLock();
  await button(main, 'Move to Trash').press('Enter');
  await expect(main.getByRole('status')).toHaveText('0 chats');
  await expect(main.getByRole('button', { name: /: \d+ chats?$/ })).toHaveCount(0);
  await page.keyboard.press('ControlOrMeta+z');
  await releaseLock();
  await expect(project('Work')).toHaveText('Work70');
  await expect(main.getByRole('status')).toHaveText('70 chats');
  await expect(main.getByRole('grid')).toBeFocused();
  await expect.poll(() => user.json('trash')).toEqual([]);

  // A file in the Trash's place makes deleting fail.
  rmSync(join(user.library, 'trash'), { recursive: true });
  user.write('backscroll/library/trash', '');
  await selectAll();
  await holdLock();
  await page.keyboard.press('Delete');
  await expect(main.getByRole('row', { name: 'Chat 0.' })).toBeHidden();
  await expect(button(chatList(page), 'Chat 0.')).toBeHidden();
  await releaseLock();
  await expect(main.getByRole('row', { name: 'Chat 0.' })).toBeVisible();
  await expect(project('Work')).toHaveText('Work70');
  expect(user.pageErrors.splice(0).join()).toContain('EEXIST');
});

test('a reply that ends in the background is unread until it is opened', async ({ user, model }) => {
  const gate = new AbortController();
  const mayAnswer = once(gate.signal, 'abort');
  model.onMessage('Slowly?', () => mayAnswer.then(() => ({ content: 'Done.' })));
  await haveChats(user, 2);
  const { page } = await user.launch();
  await openFromList(page, 'Chat 1.');
  await send(page, 'Slowly?');
  await chatList(page).getByRole('img', { name: 'Replying' }).waitFor();
  await openFromList(page, 'Chat 0.');
  gate.abort();
  await chatList(page).getByRole('button', { name: 'Unread' }).click();
  await expect(transcript(page)).toContainText('Done.');
  await openFromList(page, 'Chat 0.');
  await expect(chatList(page).getByRole('img')).toHaveCount(0);
});

test('the library is capped, moved, followed in its new place, lost and found', async ({ user }) => {
  await haveChats(user, 5, (n) => ({ pinned: n === 4 }));
  const { app, page } = await user.launch();
  const [moved, found] = [join(user.folder, 'moved'), join(user.folder, 'found')];
  await button(page, 'Settings').click();
  await page.getByRole('tab', { name: 'Library' }).click();
  await page.getByLabel('Cap on saved chats').fill('2');
  await button(page, 'Apply').click();
  await button(page, 'Move 2 chats to the Trash').click();
  await expect(page.getByText('moved 2 old chats to the Trash')).toBeAttached();

  mkdirSync(moved);
  await answerPicker(app, moved);
  await button(page, 'Move…').click();
  await expect(page.getByText('The library has moved.')).toBeAttached();
  await expect(page.getByLabel('Library folder')).toHaveValue(moved);
  expect(existsSync(user.library)).toBe(false);
  await button(page, 'Close').click();

  await button(page, 'Review').click();
  await button(page, 'Restore Chat 3.').click();
  await expect(page.getByText('Restored “Chat 3.”')).toBeVisible();
  writeFileSync(join(moved, 'chats/new.json'), JSON.stringify({ title: 'By hand', history: [] }));
  await expect(page.getByText('moved 3 old chats to the Trash')).toBeVisible();
  await expect(chatList(page).getByRole('button')).toContainText([
    'Chat 4.',
    'By hand',
    'Chat 0.',
    'Chat 3.',
  ]);

  renameSync(moved, found);
  await answerPicker(app, found);
  await button(page, 'Locate the library…').click();
  await expect(page.getByText('is missing')).toHaveCount(0);
  expect(await user.json('list')).toHaveLength(4);
});
