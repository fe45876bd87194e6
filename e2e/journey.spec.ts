import { chatgptConversation, zipOf } from '../electron/formats/test-support';
import { ask, chatList, dropFiles, openFromList, slider, textsSent, transcript } from './support/actions';
import { expect, test } from './support/fixtures';

test('drop an export, find a line, narrow the focus, continue, and find it all after a restart', async ({
  user,
  model,
}) => {
  const texts = Array.from({ length: 300 }, (_, n) => `Message ${n} about the allotment.`);
  texts[121] = `${'A line of filler.\n\n'.repeat(60)}Quinces want a sheltered wall.`;
  const exported = await zipOf({
    'conversations.json': [
      chatgptConversation('a', 'Fruit trees', texts),
      chatgptConversation('b', 'Bread', ['Rye?', 'Dense.']),
    ],
    'user.json': { email: 'someone@example.com' },
  });
  model.onMessage('And pears?', { content: 'Pears are hardier.' });
  const first = await user.launch();
  let { page } = first;

  await dropFiles(page, [user.write('export.zip', exported)]);
  await expect(page.getByRole('region', { name: 'Import' })).toContainText('2 chats added');
  await expect(chatList(page).getByRole('button', { name: 'Fruit trees' })).toContainText('ChatGPT');

  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('sheltered wal');
  const result = page.getByRole('dialog', { name: 'Search' }).getByRole('option');
  await expect(result.locator('mark')).toHaveText(['sheltered wall']);
  await page.keyboard.press('Enter');
  await expect(transcript(page).getByText('Quinces want a sheltered wall.')).toBeInViewport();

  await slider(page).press('End');
  await slider(page).press('ArrowLeft');
  await expect(page.getByText('Next prompt uses 2 of 300 messages, from exchange 150')).toBeVisible();
  await ask(page, 'And pears?', 'Pears are hardier.');
  expect(textsSent(model, 'And pears?')).toEqual([texts[298], texts[299], 'And pears?']);
  await expect(page.getByRole('region', { name: 'Import' })).toBeHidden();

  await first.app.close();
  ({ page } = await user.launch());
  await openFromList(page, 'Fruit trees');
  await expect(transcript(page).getByText('Pears are hardier.')).toBeInViewport();
  await expect(page.getByText('Next prompt uses 4 of 302 messages, from exchange 150')).toBeVisible();

  await dropFiles(page, [user.write('export.zip', exported)]);
  await expect(page.getByRole('region', { name: 'Import' })).toContainText('0 chats added, 2 unchanged');
});
