import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expectAccessible } from './support/accessibility';
import { button, chatList, openFromList, openSettings, transcript } from './support/actions';
import { answerPicker } from './support/app';
import { expect, test } from './support/fixtures';

test('a backup brings back a damaged chat, and loses an erased one once its drive is back', async ({
  user,
}) => {
  const rye = await user.haveChat('Rye', ['How long?', 'Two hours.']);
  await user.haveChat('Quokka', ['A quokka?', 'Yes.']);
  const drive = dirname(user.write('drive/other.txt', ''));
  const { app, page } = await user.launch();
  await openSettings(page, 'Backups');
  await expect(page.getByRole('checkbox', { name: 'Back up every day' })).toBeChecked();
  await answerPicker(app, drive);
  await button(page, 'Change…').click();
  const backup = page.getByRole('list', { name: 'Backups' }).getByRole('button');
  await expect(backup).toContainText('2 chats');
  await expectAccessible(page);

  writeFileSync(
    user.filesUnder(join(user.library, 'chats')).find((path) => path.includes(rye)),
    'garbage',
  );
  await backup.click();
  await page.keyboard.type('ry');
  await expect(page.getByRole('list', { name: 'Chats in this backup' }).getByRole('listitem')).toHaveCount(1);
  await expectAccessible(page);
  await button(page, 'Restore Rye').click();
  await expect(page.getByRole('region', { name: 'Import' })).toContainText('1 chat added');
  await openFromList(page, 'Rye');
  await expect(transcript(page)).toContainText('Two hours.');

  renameSync(drive, `${drive}-away`);
  await chatList(page).getByRole('button', { name: 'Quokka' }).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Move to Trash' }).click();
  await expect(chatList(page)).not.toContainText('Quokka');
  await page.evaluate(() => window.backscroll.call('trash.empty'));
  await openSettings(page, 'Backups');
  await expect(page.getByText('as soon as that drive is back')).toBeVisible();
  await user.kill(app);
  renameSync(`${drive}-away`, drive);
  expect(user.filesHolding('uokka', drive)).not.toEqual([]);
  await user.launch();
  await expect.poll(() => user.filesHolding('uokka', drive)).toEqual([]);
  expect(readFileSync(join(drive, 'other.txt'), 'utf8')).toBe('');
  expect(user.filesHolding('Two hours.', drive)).toHaveLength(1);
});
