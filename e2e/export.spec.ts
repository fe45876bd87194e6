import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { extractText } from 'unpdf';
import { expectAccessible } from './support/accessibility';
import { button, chatList, dropFiles, openFromList } from './support/actions';
import { answerPicker } from './support/app';
import { expect, test } from './support/fixtures';
import { checkout } from './support/user';

test('the window exports a chat and all chats as PDF, and a restore brings back only what is ticked', async ({
  user,
}) => {
  const id = await user.haveChat('Rye bread', ['How long? <b>Tell me</b>', 'About **two** hours.']);
  const images = [{ data: readFileSync(join(checkout, 'build/icons/tray.png'), 'base64') }];
  const history = [{ role: 'user', content: 'A bowline.', images }];
  await user.json('import', user.write('knots.json', { title: 'Knots', history }));
  const out = join(user.folder, 'out');
  const { app, page } = await user.launch();
  await answerPicker(app, out);
  const dialog = page.getByRole('dialog', { name: 'Export' });
  async function run(choice: string, outcome: string) {
    await button(page, 'Chat actions').click();
    await page.getByRole('menuitem', { name: 'Export' }).click();
    await dialog.getByRole('radio', { name: choice }).check();
    await page.keyboard.press('Enter');
    await expect(dialog.getByRole('status')).toContainText(outcome);
    await expect(dialog.getByRole('button', { name: 'Done' })).toBeFocused();
    await page.keyboard.press('Enter');
  }
  const textOf = async (name: string) =>
    (await extractText(new Uint8Array(readFileSync(join(out, name))), { mergePages: true })).text;

  await openFromList(page, 'Rye bread');
  await run('PDF', '1 chat exported');
  await run('All chats', '2 chats exported');
  expect(await textOf('Rye bread.pdf')).toMatch(/<b>Tell me<\/b>.*About two hours/s);
  expect(await textOf('Rye bread (2).pdf')).toContain('two hours');
  // A picture that did not load would show its description instead.
  expect(await textOf('Knots.pdf')).toMatch(/A bowline\.$/);
  expect(readFileSync(join(out, 'Knots.pdf'), 'latin1')).toContain('/Subtype /Image');

  const note = user.write('backscroll/library/memory/MEMORY.md', '- Lives in Leeds\n');
  await run('Backup', 'backed up');
  await user.json('delete', id);
  user.write('backscroll/library/memory/MEMORY.md', '- Lives in York\n');
  await expect(chatList(page).getByText('Rye bread')).toBeHidden();
  await dropFiles(page, [
    join(
      out,
      readdirSync(out).find((name) => name.endsWith('.zip')),
    ),
  ]);
  const leftOut = page.getByRole('region', { name: 'Left out' });
  await expect(leftOut.getByRole('checkbox', { name: 'Lives in Leeds' })).not.toBeChecked();
  expect(await user.json('list')).toHaveLength(1);
  await expectAccessible(page);
  await leftOut.getByRole('checkbox', { name: 'Rye bread' }).check();
  await button(leftOut, 'Bring back').click();
  await expect(chatList(page).getByText('Rye bread')).toBeVisible();
  await expect(leftOut.getByRole('checkbox')).toHaveCount(1);
  expect(readFileSync(note, 'utf8')).toBe('- Lives in York\n');

  await page.keyboard.press('ControlOrMeta+Shift+e');
  await expect(dialog).toBeVisible();
  await expectAccessible(page);
});

test('export and backup work from the command line', async ({ user }) => {
  const id = await user.haveChat('Rye bread', ['How long?', 'About $2^1$ hours.']);
  const { path } = await user.json('export', id.slice(0, 6), '--format', 'html', '--out', 'pages');
  const html = readFileSync(path, 'utf8');
  expect(html).toMatch(/max-width.*<math/s);
  expect(html).not.toMatch(/url\(|@import/);
  expect(await user.run(['export', '--format', 'pdf', '--out', 'pages'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('markdown, html, json'),
  });

  user.write('backscroll/config/settings.json', { theme: 'dark', enterSends: false });
  const backup = await user.json('backup', '--out', 'backups');
  await user.json('delete', id);
  expect((await user.run(['import', backup.path, '--bring-back', 'none'])).stderr).toContain(
    `${id}  Chat · in the Trash: Rye bread`,
  );
  expect(await user.json('list')).toEqual([]);
  await user.json('import', backup.path, '--bring-back', id);
  await user.json('delete', id);
  expect((await user.run(['import', backup.path])).stderr).toMatch(/Bringing back.*Rye bread/);
  expect(await user.json('list')).toHaveLength(1);

  user.env.BACKSCROLL_HOME = join(user.folder, 'new computer');
  const { app, page } = await user.launch();
  // Setting one thing must not make the defaults count as chosen.
  await page.evaluate(() => window.backscroll.call('settings.set', { autoTitles: false }));
  expect(await user.json('import', backup.path)).toMatchObject({ added: 1, failed: [] });
  expect(await user.json('list')).toMatchObject([{ id, title: 'Rye bread' }]);
  await expect.poll(() => app.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe('dark');
});

test('private chats are exported only when they are chosen or asked for', async ({ user }) => {
  await user.haveChat('Rye bread', ['How long?', 'Two hours.']);
  const history = [{ role: 'user', content: 'Dear diary' }];
  await user.json('import', user.write('diary.json', { title: 'Diary', private: true, history }));
  expect(await user.json('export', '--out', 'some')).toMatchObject({ exported: 1, leftOut: 1 });
  expect(await user.json('export', '--out', 'all', '--include-private')).toMatchObject({ exported: 2 });

  const { app, page } = await user.launch();
  await answerPicker(app, join(user.folder, 'out'));
  const dialog = page.getByRole('dialog', { name: 'Export' });
  await openFromList(page, 'Diary');
  for (const isIncluded of [true, false]) {
    await button(page, 'Chat actions').click();
    await page.getByRole('menuitem', { name: 'Export' }).click();
    await expect(dialog).toContainText('This chat is private.');
    await dialog.getByRole('radio', { name: 'All chats' }).check();
    await expect(dialog).toContainText('1 private chat will be left out.');
    await dialog.getByRole('checkbox', { name: 'Include private chats' }).setChecked(isIncluded);
    await page.keyboard.press('Enter');
    await expect(dialog.getByRole('status')).toContainText(
      isIncluded ? '2 chats exported' : '1 chat exported, 1 private chat left out',
    );
    await page.keyboard.press('Enter');
  }
});
