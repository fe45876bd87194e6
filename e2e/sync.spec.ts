import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expectAccessible } from './support/accessibility';
import { chatList, openSettings } from './support/actions';
import { expect, test } from './support/fixtures';
import { User } from './support/user';

const KEY = `sk-ant-api03-${'Zq7x'.repeat(20)}`;

test('a window and another computer’s command line sync, and a secret stops both', async ({ user }) => {
  const remote = join(user.folder, 'chats.git');
  const git = (...args: string[]) =>
    execFileSync('git', args, { env: user.env, encoding: 'utf8', stdio: 'pipe' });
  git('init', '--bare', remote);
  const other = new User({ BACKSCROLL_HOME: join(user.folder, 'other') });
  try {
    await other.haveChat('Deploy', [`Use ${KEY}`, 'Done.']);
    const stopped = await other.run(['sync', '--remote', remote]);
    expect(stopped).toMatchObject({ code: 1, stdout: '' });
    expect(stopped.stderr).toMatch(/stays in git’s history.*Deploy: Use sk-ant-•+\n.*--erase/s);
    expect(await other.json('sync', '--erase', 'all')).toMatchObject({ sent: 1, secrets: [] });

    await user.haveChat('Database', ['DB_PASSWORD=hunter2hunter2', 'Noted.']);
    const { page } = await user.launch();
    await openSettings(page, 'Sync');
    const address = page.getByRole('textbox', { name: 'Remote' });
    await address.fill('chats');
    await address.press('Enter');
    await expect(page.getByRole('tabpanel').getByRole('alert')).toContainText('not a git remote');
    await address.fill(remote);
    await address.press('Enter');
    const last = page.getByRole('region', { name: 'Last sync' });
    await expect(last.getByRole('listitem')).toContainText('DB_PASSWORD=hun•');
    await expectAccessible(page);
    await last.getByRole('button', { name: 'Erase' }).click();
    await expect(last.getByRole('status')).toHaveText('Received 0 changes and sent 1.');
    expect(git('-C', remote, 'log', '-p', 'main')).not.toMatch(/Zq7x|hunter2/);

    await other.haveChat('Herbs', ['Basil?', 'Sun.']);
    expect(await other.json('sync')).toMatchObject({ received: 1, sent: 1 });
    await page.getByRole('checkbox', { name: 'Sync automatically' }).check();
    await page.keyboard.press('Escape');
    await expect(chatList(page)).toContainText('Deploy');
    await expect(chatList(page)).toContainText('Herbs', { timeout: 15_000 });
    await openSettings(page, 'Sync');
    await page.getByRole('button', { name: 'Turn off' }).click();
    await expect(address).toHaveValue('');
    expect(await other.json('sync', '--off')).toEqual({ remote: null, automatic: false, last: null });
  } finally {
    await other.leave();
  }
});
