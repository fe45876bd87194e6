import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expectAccessible } from './support/accessibility';
import { ask, button, chatList, chooseFromMore, send, textsSent, transcript } from './support/actions';
import { expect, test } from './support/fixtures';

const today = () => new Date().toLocaleDateString('sv');
const notesOf = (user) => ({
  write: (name, text) => user.write(`backscroll/library/memory/${name}`, text),
  read: (name) => readFileSync(join(user.library, 'memory', name), 'utf8'),
});

test('a chat starts with memory, notes what matters, and is summarised', async ({ user, model }) => {
  const notes = notesOf(user);
  await user.json('list');
  notes.write('MEMORY.md', '- I live in Ghent.\n');
  model.onMessage('worth remembering', { content: 'Here you are:\n- Grows basil.\n- Dislikes mint.' });
  model.onMessage('Open threads', { content: '## Decisions\n\n- Basil goes on the sill.' });
  model.onMessage(/./, { content: 'Full sun.' });
  const { page } = await user.launch();

  await ask(page, 'Basil?', 'Full sun.');
  expect(textsSent(model, 'Basil?')[0]).toContain('I live in Ghent.');
  await page.keyboard.press('ControlOrMeta+s');
  await expect(page.getByText('This chat is already saved')).toBeVisible();
  await send(page, '/save');
  await expect(transcript(page).getByRole('list', { name: 'Noted in the daily log' })).toContainText(
    'Grows basil.',
  );
  await page.getByRole('button', { name: 'Undo noting “Dislikes mint.”' }).click();
  await expect(transcript(page)).toContainText('No longer in the log');
  expect(notes.read(`daily/${today()}.md`)).toMatch(
    /^- Grows basil\. <!-- noted by \S+ in chat \w{16} -->\n$/,
  );
  await ask(page, 'Thyme?', 'Full sun.');
  expect(textsSent(model, 'Thyme?')[0]).toBe(textsSent(model, 'Basil?')[0]);

  await send(page, '/memory grows');
  const found = page.getByRole('region', { name: 'Found in memory' });
  await expect(found.getByRole('button', { name: today() })).toHaveText(`${today()}- Grows basil.Daily log`);
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Chat actions' }).click();
  await page.getByRole('menuitem', { name: 'Summarise this chat' }).click();
  await expectAccessible(page);
  await button(page, 'Summarise').click();
  await expect(transcript(page)).toContainText('Basil goes on the sill.');
  await expect(chatList(page)).toContainText('Summary of');

  await page.getByRole('button', { name: 'New chat' }).click();
  await ask(page, 'Sage?', 'Full sun.');
  expect(textsSent(model, 'Sage?')[0]).toMatch(/Ghent.*Grows basil\.$/s);
  await page.getByRole('switch', { name: 'Memory in this chat' }).click();
  await ask(page, 'Dill?', 'Full sun.');
  expect(textsSent(model, 'Dill?')).toEqual(['Sage?', 'Full sun.', 'Dill?']);
  await send(page, '/save');
  await expect(page.getByRole('alert').filter({ hasText: 'Memory is off in this chat' })).toBeVisible();
});

test('a selection is promoted, and notes are edited beside an outside editor', async ({ user }) => {
  const notes = notesOf(user);
  const id = await user.haveChat('Launch', ['When?', 'Not today.\n\nThe beta ships Friday.']);
  const lasting = notes.write('MEMORY.md', '# About me\n\n- I live in Ghent.\n');
  notes.write('projects/garden.md', 'Answer in Dutch.\n\nSow the quince in May.\n');
  notes.write(
    `daily/${today()}.md`,
    `My own line.\n\n- Ships on Fridays. <!-- noted by a-provider in chat ${id} -->\n`,
  );
  const { page } = await user.launch('--session', id, '--no-memory');
  const memorySwitch = page.getByRole('switch', { name: 'Memory in this chat' });
  await expect(memorySwitch).not.toBeChecked();
  await memorySwitch.click();
  await expect(memorySwitch).toBeChecked();

  await transcript(page).getByText('The beta ships Friday.').selectText();
  await chooseFromMore(
    transcript(page).getByRole('article').filter({ hasText: 'The beta ships Friday.' }),
    'Remember',
  );
  await expect(page.getByRole('radio')).toHaveCount(2);
  await button(page, 'More choices').click();
  await expect(page.getByRole('radio')).toHaveCount(4);
  const preview = page.getByRole('region', { name: 'Preview' });
  await expect(preview.getByRole('definition')).toHaveText([
    'Launch',
    'memory/MEMORY.md',
    '- The beta ships Friday.',
  ]);
  appendFileSync(lasting, '- I keep bees.\n');
  await button(page, 'Remember').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('has changed since the preview');
  await expectAccessible(page);
  await button(page, 'Remember').click();
  await expect(preview).toBeHidden();
  expect(notes.read('MEMORY.md')).toMatch(/bees\.\n- The beta ships Friday\.\n$/);

  await button(page, 'Memory').click();
  const panel = page.getByRole('tabpanel');
  await expect(panel).toContainText('The beta ships Friday.');
  await panel.getByRole('button', { name: 'Edit' }).click();
  const editor = panel.getByRole('textbox');
  await expect(editor).toBeFocused();
  await editor.press('ControlOrMeta+Home');
  await editor.press('End');
  await editor.pressSequentially(' and');
  appendFileSync(lasting, '- From outside.\n');
  await expect(editor).toHaveValue(/me and\n.*From outside/s);
  await editor.pressSequentially(' mine');
  await expect
    .poll(() => notes.read('MEMORY.md'))
    .toMatch(/^# About me and mine\n.*Friday\.\n- From outside\.\n$/s);
  await page.getByRole('tab', { name: 'Receipts' }).click();
  await expect(panel.getByRole('listitem')).toContainText('The beta ships Friday.');
  await expectAccessible(page);
  await page.getByRole('tab', { name: 'Today' }).click();
  await expect(panel).toContainText('Noted by a-provider');
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('quince');
  await expect(page.getByRole('option')).toHaveText([/quince/]);
  await page.keyboard.press('Enter');
  await expect(editor).toBeFocused();
  expect(await page.evaluate(() => getSelection()?.toString())).toBe('quince');
  await page.getByRole('checkbox', { name: 'Private project' }).click();
  await expect(page.getByRole('tab', { name: 'garden, private' })).toBeVisible();
  await expectAccessible(page);
});

test('what models noted is kept, reworded and dismissed from the keyboard', async ({ user }) => {
  const notes = notesOf(user);
  const id = await user.haveChat('Herbs', ['Basil?', 'Full sun.']);
  const log = ['Dislikes mint.', 'Lives in Gent', 'Grows basil.'].map(
    (text) => `- ${text} <!-- noted by a-provider in chat ${id} -->\n`,
  );
  notes.write(`daily/${today()}.md`, log.join(''));
  const { page } = await user.launch();
  await button(page, 'Memory').click();
  await page.getByRole('tab', { name: 'Inbox' }).click();
  const rows = page.getByRole('list', { name: 'Noted by models' }).getByRole('listitem');
  await expect(rows).toHaveText([/^Grows basil\.a-provider.*Herbs/, /Gent/, /mint/]);
  await expectAccessible(page);
  await expect(rows.first()).toBeFocused();

  for (const [keys, next] of [
    [['k'], 'Gent'],
    [['r', '!', 'Enter'], 'mint'],
  ] as const) {
    for (const key of keys) await page.keyboard.press(key);
    await expect(rows.filter({ hasText: next })).toBeFocused();
  }
  await page.keyboard.press('d');
  await expect(rows).toHaveCount(0);
  expect(notes.read('MEMORY.md')).toBe('- Grows basil.\n- Lives in Gent!\n');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(rows).toBeFocused();
  expect(notes.read(`daily/${today()}.md`)).toBe(log[0]);
  await button(rows, 'Herbs').click();
  await expect(transcript(page)).toContainText('Full sun.');
});

test('the command previews a promotion, and refuses one whose destination has changed', async ({ user }) => {
  const notes = notesOf(user);
  const id = await user.haveChat('Launch', ['When?', 'Friday.']);
  const promote = [
    'memory',
    'promote',
    id.slice(0, 8),
    '--to',
    'project',
    '--project',
    'My App',
    '--summary',
    'Ships Friday',
  ];
  const files = user.filesUnder(user.library);
  expect((await user.run(promote)).stdout).toMatch(/Launch\n.*my-app\.md\n\n- Ships Friday\n/);
  expect(user.filesUnder(user.library)).toEqual(files);

  notes.write('projects/my-app.md', 'Be brief.');
  expect(await user.run([...promote, '--apply'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('has changed'),
  });
  await user.run(promote);
  expect(await user.json(...promote, '--apply')).toMatchObject({
    applied: true,
    text: '\n\n- Ships Friday\n',
  });
  expect(notes.read('projects/my-app.md')).toBe('Be brief.\n\n- Ships Friday\n');
});
