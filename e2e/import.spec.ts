import { chatgptConversation, chatgptNode } from '../electron/formats/test-support';
import { expectAccessible } from './support/accessibility';
import { chatList, dropFiles, transcript } from './support/actions';
import { answerPicker, clickMenuItem } from './support/app';
import { expect, test } from './support/fixtures';

test('File > Import reads a YAICLI chat and names a file that it does not recognise', async ({ user }) => {
  const paths = [
    user.write('herbs.json', {
      title: 'Herbs',
      date: '2026-03-04T09:15:00.123456',
      history: [{ role: 'user', content: 'Basil?' }],
    }),
    user.write('package.json', { name: 'not a chat' }),
  ];
  const { app, page } = await user.launch();
  await answerPicker(app, ...paths);
  await clickMenuItem(app, 'import');
  const report = page.getByRole('region', { name: 'Import' });
  await expect(report).toContainText('1 chat added, 1 failed');
  await expect(report).toContainText('package.json: It is JSON, but not an export');
  await expect(chatList(page).getByRole('button', { name: 'Herbs' })).toContainText('YAICLI');
});

test('search works during an import, and cancelling reports exactly what was stored', async ({ user }) => {
  await user.haveChat('Earlier', ['A needle.', 'Found.']);
  const many = Array.from({ length: 30_000 }, (_, n) =>
    chatgptConversation(`c${n}`, `Chat ${n}`, ['Question', 'Answer']),
  );
  const { page } = await user.launch();
  await dropFiles(page, [user.write('conversations.json', many)]);
  const report = page.getByRole('region', { name: 'Import' });
  await expect(report).toContainText(/[1-9][\d,]+ chats added/);
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('needle');
  await expect(page.getByRole('option')).toContainText(['A needle.']);
  await page.keyboard.press('Escape');

  await report.getByRole('button', { name: 'Cancel' }).click();
  await expect(report).toContainText('Cancelled');
  const added = Number(/([\d,]+) chats added/.exec(await report.innerText())[1].replaceAll(',', ''));
  expect(added).toBeLessThan(many.length);
  expect(await user.json('list', '--agent', 'chatgpt')).toHaveLength(added);
});

test('a hit on another branch opens that branch', async ({ user }) => {
  const conversation = chatgptConversation('a', 'Jokes', ['Tell a joke', 'The kept answer.']);
  conversation.mapping.other = chatgptNode('a-0', 'assistant', 'The abandoned walrus.', { create_time: 1 });
  await user.json('import', user.write('conversations.json', [conversation]));
  const { page } = await user.launch();
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('walrus\n');
  await expect(transcript(page)).toContainText('The abandoned walrus.');
  await page.getByRole('button', { name: 'Next version' }).click();
  await expect(transcript(page)).toContainText('The kept answer.');
});

test('a paste is previewed, and its import can be undone and done again', async ({ user }) => {
  const { app, page } = await user.launch();
  const report = page.getByRole('region', { name: 'Import' });
  async function paste() {
    await clickMenuItem(app, 'import-page');
    await page.getByRole('button', { name: 'Paste text' }).click();
    await expect(page.getByRole('textbox', { name: 'Text to import' })).toBeFocused();
    await page.keyboard.insertText('Skip to content\nYou said:\nWhich glue?\nChatGPT said:\nContact cement.');
    const preview = page.getByRole('region', { name: 'Preview' });
    await expect(preview.getByRole('listitem')).toHaveText(['YouWhich glue?', 'ChatGPTContact cement.']);
  }
  const confirm = () => page.getByRole('dialog').getByRole('button', { name: 'Import' }).click();
  const listed = chatList(page).getByRole('button', { name: 'Which glue?' });

  await paste();
  await expectAccessible(page);
  await confirm();
  await expect(listed).toBeVisible();
  await report.getByRole('button', { name: 'Undo import' }).click();
  await expect(listed).toBeHidden();

  await paste();
  await confirm();
  await expect(report).toContainText('1 chat added');
  await user.json('delete', (await user.json('list'))[0].id);
  await paste();
  await confirm();
  await report.getByRole('button', { name: 'Bring back 1 deleted chat' }).click();
  await expect(listed).toBeVisible();
});

test('the import page offers the apps that are on this computer', async ({ user }) => {
  const history = [{ role: 'user', content: 'Basil?' }];
  user.write('.lmstudio/conversations/a.json', { name: 'Herbs', messages: [{ versions: history }] });
  user.write('.yaicli/sessions/a.json', { title: 'Spices', date: '2026-03-04T09:15:00', history });
  const { app, page } = await user.launch();
  await clickMenuItem(app, 'import-page');
  const found = page.getByRole('list', { name: 'Found on this computer' });
  await expect(found.getByRole('listitem')).toContainText(['LM Studio']);
  await page.getByText('Other tools (1 found)').click();
  await expect(page.getByRole('button', { name: 'Import from YAICLI' })).toBeVisible();
  await expectAccessible(page);
  await found.getByRole('button', { name: 'Import from LM Studio' }).click();
  await expect(page.getByRole('region', { name: 'Import' })).toContainText('1 chat added');
  await expect(chatList(page).getByRole('button', { name: 'Herbs' })).toBeVisible();
});
