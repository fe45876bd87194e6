import { expectAccessible } from './support/accessibility';
import { transcript } from './support/actions';
import { expect, test } from './support/fixtures';

const chat = (title: string, date: string, texts: string[], fields = {}) => ({
  title,
  date,
  history: texts.map((content, position) => ({ role: position % 2 ? 'assistant' : 'user', content })),
  ...fields,
});

test('search: chips, order, preview, opening a match, and coming back', async ({ user }) => {
  const plan = [
    'Can we still make this week?',
    'The launch timing hangs on the migration.',
    'Good.',
    'Launch Friday, then.',
  ];
  await user.json(
    'import',
    user.write('chats.json', [
      chat('Beta date', '2025-03-01', plan, { project: 'my-app' }),
      chat('Press outreach', '2025-06-01', ['Tuesday is the safest timing for a launch']),
    ]),
  );
  user.write('backscroll/library/memory/daily/2025-01-05.md', '- Timing of the launch is open');
  const { page } = await user.launch();
  const dialog = page.getByRole('dialog', { name: 'Search' });
  const [box, options] = [dialog.getByRole('combobox'), dialog.getByRole('option')];
  const preview = dialog.getByRole('region', { name: 'Preview' });

  await page.keyboard.press('ControlOrMeta+k');
  await box.pressSequentially('project:my-app lanuch timing');
  await expect(box).toHaveValue('lanuch timing');
  await expect(dialog).toContainText('Showing results for “launch timing”.');
  await expect(options).toHaveText([/Beta date/]);
  await dialog.getByRole('button', { name: 'Remove project:my-app' }).click();
  await expect(options).toHaveCount(3);
  await expect(options.first()).toContainText('Beta date');
  const fromCommand = await user.json('search', 'lanuch timing');
  await expect(options).toContainText(fromCommand.map(({ title }: { title: string }) => title));
  await expectAccessible(page);

  await dialog.getByRole('button', { name: 'Best match' }).click();
  await expect(options).toHaveText([/Press outreach/, /Beta date/, /Daily log.*Memory/]);
  await page.keyboard.press('ArrowDown');
  await expect(preview).toContainText('match 1 of 2');
  await page.keyboard.press('Alt+ArrowDown');
  await expect(preview).toContainText('match 2 of 2');
  await page.keyboard.press('Enter');
  await expect(transcript(page)).toContainText('Launch Friday');
  const highlighted = () => page.evaluate(() => [...(CSS.highlights.get('found') ?? [])].map(String));
  await expect.poll(highlighted).toEqual(['Launch']);

  await page.keyboard.press('ControlOrMeta+k');
  await expect(box).toHaveValue('lanuch timing');
  await expect(dialog.getByRole('option', { selected: true })).toContainText('Beta date');
  await page.keyboard.type('friday');
  await dialog.getByRole('button', { name: 'Source' }).click();
  await page.getByRole('menuitem', { name: 'Memory' }).click();
  await expect(dialog).toContainText('Nothing found with agent:memory.');
  await expect(box).toBeFocused();
  await dialog.getByRole('button', { name: 'Clear filters' }).click();
  await expect(options).toHaveText([/Launch Friday/]);
});

test('scrolling to the end of the results brings more', async ({ user }) => {
  const chats = Array.from({ length: 25 }, (_, number) => chat(`Note ${number}`, '2025-03-01', ['Kettle']));
  await user.json('import', user.write('chats.json', chats));
  const { page } = await user.launch();
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('kettle');
  const results = page.getByRole('listbox', { name: 'Results' }).and(page.locator('[aria-busy=false]'));
  for (const count of [10, 20, 25]) {
    await expect(results.getByRole('option')).toHaveCount(count);
    await results.evaluate((list) => list.scrollTo(0, list.scrollHeight));
  }
});
