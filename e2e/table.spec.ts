import { expectAccessible } from './support/accessibility';
import { button, chatList, chooseFromMore, transcript } from './support/actions';
import { expect, test } from './support/fixtures';

const said = (...texts: string[]) =>
  texts.map((content, n) => ({ role: n % 2 ? 'assistant' : 'user', content }));

test('search, select every result and delete; then search the Trash, and erase one', async ({ user }) => {
  const chats = Array.from({ length: 260 }, (_, n) => ({
    title: `Chat ${n}.`,
    date: `2026-0${(n % 2) + 3}-15T12:00:00Z`,
    history:
      n < 230
        ? said(`ping ${n}`, n === 7 ? 'Zanzibarian pong' : 'pong')
        : said(`Basil ${n}?`, 'Sun.', 'More?'),
  }));
  await user.json('import', user.write('chats.json', chats));
  const { page } = await user.launch();
  const main = page.getByRole('main');
  const status = main.getByRole('status');
  const row = (n: number) => main.getByRole('row', { name: `Chat ${n}.` });
  await expect(main.getByRole('heading', { name: 'Pick up where you left off' })).toBeVisible();

  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('ping');
  await button(page, 'Select in the library').click();
  await expect(status).toHaveText('230 of 260 chats');
  await button(main, 'March 2026: 115 chats').click();
  await expect(status).toHaveText('115 of 260 chats');
  await button(main, 'March 2026: 115 chats').click();
  await button(main, 'Title').click();
  await row(1).getByText('Chat 1.').click();
  await expect(main.getByRole('region', { name: 'Preview' })).toContainText('ping 1');
  await page.keyboard.press('Shift+ArrowDown');
  await expect(status).toHaveText('2 selected');
  await expectAccessible(page);

  await page.keyboard.press('Enter');
  await expect(transcript(page)).toContainText('ping 10');
  await button(page, 'Back').click();
  await button(main, 'Select all 230').click();
  await expect(status).toHaveText('230 selected');
  await button(main, 'Move to Trash').click();
  await expect(page.getByText('Moved 230 chats to the Trash')).toBeVisible();
  await expect(status).toHaveText('0 of 30 chats');

  await button(page, 'Trash').click();
  await expect(status).toHaveText('230 chats');
  await page.keyboard.type('zanzibarian');
  await expect(status).toHaveText('1 of 230 chats');
  await row(7).getByText('Chat 7.').click();
  await expect(main.getByRole('region', { name: 'Preview' })).toContainText('Zanzibarian pong');
  await expectAccessible(page);
  await page.keyboard.press('Delete');
  await button(page, 'Erase').click();
  await expect(page.getByText('Erased “Chat 7.”')).toBeVisible();
  expect(user.filesHolding('anzibarian')).toEqual([]);
  expect(await user.json('trash')).toHaveLength(229);
});

test('many pins fold, a chat shows its days, and a copied link leads back to its message', async ({
  user,
}) => {
  const history = said('First?', 'First.', 'Later?', 'Later.').map((message, n) => ({
    ...message,
    time: `2026-03-1${n < 2 ? 0 : 2}T12:00:00Z`,
  }));
  await user.json('list');
  user.write('backscroll/library/chats/days.json', { title: 'Two days', date: history[0].time, history });
  for (let n = 0; n < 6; n++)
    user.write(`backscroll/library/chats/${n}.json`, {
      title: `Pin ${n}`,
      pinned: true,
      history: said('Hi'),
    });
  await user.json('list');
  const { app, page } = await user.launch();
  const title = page.getByRole('heading', { level: 1 });

  await button(chatList(page), 'Pinned 6').click();
  await chatList(page).getByRole('button', { name: 'Pin 3' }).press('ArrowLeft');
  await expect(button(chatList(page), 'Pinned 6')).toBeVisible();
  await expect(chatList(page).getByRole('button', { name: 'Two days' })).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(transcript(page).getByRole('time').filter({ hasText: 'March' })).toHaveText([/Thursday/]);
  await expectAccessible(page);

  await chooseFromMore(transcript(page).getByRole('article').nth(1), 'Copy link');
  await expect(page.getByText('Copied a link')).toBeVisible();
  const link = await app.evaluate(({ clipboard }) => clipboard.readText());
  const session = await page.context().newCDPSession(page);
  for (const type of ['mousePressed', 'mouseReleased'] as const)
    await session.send('Input.dispatchMouseEvent', { type, x: 600, y: 300, button: 'back', clickCount: 1 });
  await expect(title).toHaveText('New chat');

  await user.run([link, '--chat', 'Unasked'], { withDisplay: true });
  await expect(transcript(page).locator('[aria-current=location]')).toHaveText('First.');
  expect((await user.run([`${link}&prompt=Hi`])).stderr).toContain('not a link to a message');
  expect(await user.json('list')).toHaveLength(7);
});
