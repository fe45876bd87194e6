import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { paragraph, pdfOf, wordOf } from '../electron/features/documents/test-support';
import { zipOf } from '../electron/formats/test-support';
import { expectAccessible } from './support/accessibility';
import {
  ask,
  button,
  chatList,
  composer,
  dropFiles,
  dropOnComposer,
  openFromList,
  openSettings,
  send,
  textsSent,
  transcript,
} from './support/actions';
import { expect, test } from './support/fixtures';

const attachments = (page: Page) =>
  page.getByRole('list', { name: 'Attachments' }).getByRole('button', { name: 'Remove' });
const title = (page: Page) => page.getByRole('heading', { level: 1 });

/** Through the system's clipboard, as a screenshot arrives. */
async function pasteImage(page: Page, width: number, height: number) {
  await composer(page).click();
  await page.evaluate(
    async ([width, height]) => {
      const canvas = new OffscreenCanvas(width, height);
      canvas.getContext('2d').fillRect(0, 0, 20, 20);
      await navigator.clipboard.write([new ClipboardItem({ 'image/png': await canvas.convertToBlob() })]);
    },
    [width, height],
  );
  await page.keyboard.press('ControlOrMeta+v');
}

test('earlier prompts come back by arrows, search and suggestion, and drafts outlast a restart', async ({
  user,
  model,
}) => {
  model.onMessage(/./, { content: 'Noted.' });
  await user.haveChat('Other', ['Hi', 'Hello']);
  user.write('backscroll/state/prompt-history.txt', 'prune the roses\n+two\n+lines\n');
  const { app, page } = await user.launch();
  const { keyboard } = page;
  const expectAfter = async (key: string, text: string) => {
    await keyboard.press(key);
    await expect(composer(page)).toHaveValue(text);
  };
  await ask(page, 'prune the pears', 'Noted.');

  await keyboard.type('prune the p');
  await expect(page.locator('[data-suggestion]')).toHaveText('ears');
  await expectAfter('ArrowRight', 'prune the pears');
  await composer(page).fill('unsent');
  for (const text of ['prune the pears', 'two\nlines', 'prune the roses', 'prune the roses'])
    await expectAfter('ArrowUp', text);
  for (const text of ['two\nlines', 'prune the pears', 'unsent']) await expectAfter('ArrowDown', text);
  await keyboard.press('Control+r');
  await keyboard.type('prune');
  await keyboard.press('Control+r');
  await expectAccessible(page);
  await expectAfter('Enter', 'prune the roses');
  await expectAfter('!', 'prune the roses!');
  await expectAfter('ArrowUp', 'unsent');
  await expectAfter('ArrowDown', 'prune the roses!');

  // The Enter that confirms an input method's text sends nothing.
  const session = await page.context().newCDPSession(page);
  await session.send('Input.imeSetComposition', { text: 'ni', selectionStart: 2, selectionEnd: 2 });
  await session.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    windowsVirtualKeyCode: 229,
  });
  await session.send('Input.insertText', { text: '你' });
  await expect(composer(page)).toHaveValue('prune the roses!你');

  await openSettings(page, 'General');
  await page.getByLabel('Enter key').selectOption('false');
  await page.getByLabel('Prompts to remember').fill('0');
  await keyboard.press('Enter');
  await expect.poll(() => user.filesHolding('+prune')).toEqual([]);
  await keyboard.press('Escape');
  const first = await title(page).textContent();
  await openFromList(page, 'Other');
  await expectAfter('a', 'a');
  await expectAfter('Enter', 'a\n');
  await app.close();

  const again = (await user.launch()).page;
  await openFromList(again, 'Other');
  await expect(composer(again)).toHaveValue('a\n');
  await again.keyboard.press('ControlOrMeta+Enter');
  await expect(transcript(again)).toContainText('Noted.');
  await openFromList(again, first);
  await expect(composer(again)).toHaveValue('prune the roses!你');
});

test('slash commands and the palette run the same commands, and a path is a prompt', async ({
  user,
  model,
}) => {
  model.onMessage(/./, { content: 'Noted.' });
  const history = [
    { role: 'user', content: 'Pinned question', pinned: true },
    { role: 'assistant', content: 'Pinned answer' },
  ];
  const chats = ['Newest', 'Middle', 'Oldest'].map((title, age) =>
    user.write(`${title}.json`, { title, date: `2026-0${9 - age}-01T12:00:00Z`, history }),
  );
  await user.json('import', ...chats);
  const { page } = await user.launch();

  await page.keyboard.type('/list');
  await expect(page.getByRole('option')).toContainText(['/list']);
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('region', { name: 'Saved chats' })).toContainText(
    /1Newest.*2026.*2Middle.*3Oldest/,
  );
  await send(page, '/del 1');
  await expect(chatList(page).getByRole('button', { name: 'Newest' })).toHaveCount(0);
  await send(page, '/del 1');
  await expect(page.getByRole('alert')).toContainText('no longer in the library');
  await send(page, '/load 3');
  await expect(title(page)).toHaveText('Oldest');

  await send(page, '/clear');
  await ask(page, '/usr/bin', 'Noted.');
  expect(textsSent(model, '/usr/bin')).toEqual(['/usr/bin']);
  await send(page, '/his');
  await expect(page.getByRole('region', { name: 'Exchanges' })).toContainText(
    /1Pinned question.*not in context.*2\/usr\/binNoted/,
  );
  await send(page, '/status');
  const [{ id, messages }] = await user.json('list');
  expect(messages).toBe(4);
  await expect(page.getByRole('region', { name: 'Status' })).toContainText(id);

  await page.keyboard.press('ControlOrMeta+Shift+p');
  await page.keyboard.type('shortcts');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('New temporary chat');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await send(page, '/quit');
  await expect(title(page)).toHaveText('New chat');
});

test('files are attached or imported by where they land and what they are', async ({ user, model }) => {
  model.onMessage(/./, { content: 'Noted.' });
  const { page } = await user.launch();
  const chatFile = (title: string) => ({
    title,
    date: '2026-01-01',
    history: [{ role: 'user', content: title }],
  });

  await dropOnComposer(page, [
    user.write('lease.pdf', pdfOf(['Rent is due on Monday'])),
    user.write('scan.pdf', pdfOf([])),
    user.write('broken.png', 'not a picture'),
    user.write('huge.log', 'x'.repeat(4_000_001)),
    user.write('data.json', { figs: 3 }),
    user.write('export.zip', await zipOf({ 'chat.json': chatFile('Zipped') })),
  ]);
  await expect(attachments(page)).toHaveCount(2);
  await expect(page.getByRole('alert')).toContainText(
    /scan.pdf .* no text.*broken.png .* damaged.*huge.log .* 4 MB/s,
  );
  await expect(chatList(page)).toContainText('Zipped');
  await dropFiles(page, [user.write('export.json', chatFile('From the middle'))], { x: 700, y: 300 });
  await expect(chatList(page)).toContainText('From the middle');

  const choosing = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Attach files' }).click();
  await (await choosing).setFiles(user.write('letter.docx', await wordOf(paragraph('Dear landlord'))));
  await pasteImage(page, 3000, 600);
  await expect(attachments(page)).toHaveCount(4);
  await expectAccessible(page);

  await send(page, 'Read these');
  await expect(transcript(page)).toContainText('Noted.');
  await expect(transcript(page).getByRole('img', { name: 'image.png' })).toHaveJSProperty(
    'naturalWidth',
    2000,
  );
  expect(JSON.stringify(model.getRequests())).toMatch(/due on Monday.*figs.*Dear landlord/);
  await expect(attachments(page)).toHaveCount(0);
});

test('a temporary chat leaves nothing on disk, even after a kill, until it is saved', async ({
  user,
  model,
}) => {
  model.onMessage(/./, { content: 'quokka-reply' });
  await user.haveChat('Plans', ['Hi', 'Hello']);
  const traces = () => [
    ...user.filesHolding('quokka'),
    ...user.filesHolding(Buffer.from('quokka', 'utf16le').toString()),
  ];
  async function converse(page: Page) {
    await expect(page.getByRole('heading', { name: 'Temporary chat' })).toBeVisible();
    await dropOnComposer(page, [user.write('notes.txt', 'quokka-file')]);
    await expect(attachments(page)).toHaveCount(1);
    await pasteImage(page, 40, 30);
    await expect(attachments(page)).toHaveCount(2);
    await send(page, 'quokka-first');
    await expect(transcript(page).getByRole('img', { name: 'image.png' })).toHaveJSProperty(
      'naturalWidth',
      40,
    );
    await expect(transcript(page)).toContainText('quokka-reply');
    await expect(button(page, 'Send')).toBeVisible();
  }

  const first = await user.launch();
  const before = user.filesUnder(user.library);
  await send(first.page, '/temp quokka-early\nand more');
  await expect(first.page.getByRole('alert')).toContainText('takes nothing after it');
  await send(first.page, '/temp');
  await converse(first.page);
  await ask(first.page, 'quokka-second', 'quokka-reply');
  await composer(first.page).fill('quokka-draft');
  await openFromList(first.page, 'Plans');
  // Drafts are written in order, so once this one is on disk the temporary one has had its chance.
  await composer(first.page).fill('ordinary draft');
  await expect.poll(() => user.filesHolding('ordinary draft')).toHaveLength(1);
  await first.page.getByRole('button', { name: 'Undo' }).click();
  await expect(composer(first.page)).toHaveValue('quokka-draft');
  await user.kill(first.app);
  expect(traces()).toEqual([]);
  expect(user.filesUnder(user.library)).toEqual(before);

  const { page } = await user.launch();
  await page.keyboard.press('ControlOrMeta+Shift+n');
  await converse(page);
  await send(page, '/save "Plans"');
  await expect(chatList(page).getByRole('button', { name: 'Plans' })).toHaveCount(2);
  const [{ id }] = await user.json('search', 'quokka');
  const [prompt] = (await user.json('show', id)).history;
  expect(readFileSync(join(user.library, 'attachments', id, prompt.attachments[0].file), 'utf8')).toBe(
    'quokka-file',
  );
  expect(traces()).not.toEqual([]);
});
