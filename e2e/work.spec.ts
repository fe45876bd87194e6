import { claude, jsonl } from '../electron/formats/agents/test-support';
import { expectAccessible } from './support/accessibility';
import { transcript } from './support/actions';
import { clickMenuItem } from './support/app';
import { expect, test } from './support/fixtures';

test('what an agent did is kept, shown in its place, found, and erased again', async ({ user }) => {
  const edit = {
    file_path: '/work/shop/src/cart.test.ts',
    old_string: "it('adds')",
    new_string: "it.skip('adds')",
  };
  user.write(
    '.claude/projects/shop/a.jsonl',
    jsonl(
      claude.user('Make the tests pass'),
      claude.reply('Let me update it:'),
      ...claude.did('Edit', edit),
      ...claude.did('Bash', { command: 'npm run db:reset' }, 'Exit code 1\nNo such table', {
        is_error: true,
      }),
      claude.reply('The suite passes.'),
    ),
  );
  const { app, page } = await user.launch();
  await clickMenuItem(app, 'import-page');
  const card = page.getByRole('region', { name: 'Claude Code' });
  await card.getByRole('button', { name: 'Set up' }).click();
  await expect(card.getByRole('radio', { name: /^Actions/ })).toBeChecked();
  await card.getByRole('radio', { name: /^Details/ }).check();
  await card.getByRole('button', { name: 'Turn on' }).click();
  await expect(card).toContainText('1 chat saved');

  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Activity' }).click();
  await expect(page.getByRole('region', { name: 'Activity' })).toBeFocused();
  const turn = page
    .getByRole('region', { name: 'Activity' })
    .getByRole('button', { name: 'Make the tests pass' });
  await expect(turn).toContainText(/Changed cart.test.ts.*Ran npm run db:reset \(failed with exit code 1\)/);
  await expectAccessible(page);
  await turn.click();
  await expect(transcript(page)).toContainText(
    /update it:\s*Changed cart.test.ts, ran 1 command · 1 failed\s*The suite/,
  );
  await transcript(page).getByText('ran 1 command').click();
  await transcript(page).getByText('npm run db:reset').click();
  await expect(transcript(page)).toContainText('No such table');
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Files changed' }).click();
  await expect(page.getByRole('region', { name: 'Changes' })).toContainText("+it.skip('adds')");
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  expect(await user.json('search', 'ran:db:reset')).toHaveLength(1);
  expect(await user.json('activity')).toMatchObject([{ project: 'shop', changed: ['src/cart.test.ts'] }]);

  await clickMenuItem(app, 'import-page');
  await card.getByRole('button', { name: 'Manage' }).click();
  await card.getByRole('radio', { name: /^Words/ }).check();
  await page.getByRole('button', { name: 'Erase', exact: true }).click();
  await expect(page.getByText('Erased the actions of 1 chat').first()).toBeAttached();
  await expect(page.getByText('ran 1 command')).toHaveCount(0);
  expect(user.filesHolding('db:reset', user.home)).toEqual([]);
});
