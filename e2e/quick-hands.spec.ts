import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { expectAccessible } from './support/accessibility';
import {
  ask,
  button,
  chatList,
  composer,
  dropOnComposer,
  openFromList,
  send,
  slider,
  transcript,
} from './support/actions';
import { pageOf } from './support/app';
import { expect, test } from './support/fixtures';

/** A double click whose second half comes only once the window has changed under it. */
async function doubleClick(control: Locator, changed: () => Promise<unknown>) {
  const { mouse } = control.page();
  await control.click();
  await changed();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
}

test('a double click or a held key acts once, and separate clicks each act', async ({ user, model }) => {
  const search = (question) => ({ name: 'recall', arguments: JSON.stringify({ question }) });
  model.onMessage('Count', { content: 'tick '.repeat(4000) }, { chunkSize: 5, latency: 200 });
  model.onMessage('Look', { toolCalls: [search('figs'), search('pears')] });
  for (const title of ['Figs', 'Pears']) await user.haveChat(title, [title, 'Yes.']);
  const { page } = await user.launch();

  await chatList(page).getByRole('button', { name: 'Pears' }).focus();
  await page.keyboard.down('Delete');
  await expect(chatList(page).getByRole('button', { name: 'Figs' })).toBeFocused();
  await page.keyboard.down('Delete');
  await page.keyboard.up('Delete');

  await dropOnComposer(
    page,
    ['a', 'b', 'c'].map((name) => user.write(`${name}.txt`, name)),
  );
  const removers = page.getByRole('button', { name: /^Remove .\.txt/ });
  await expect(removers).toHaveCount(3);
  await doubleClick(removers.first(), () => expect(removers).toHaveCount(2));
  await expect(removers).toHaveCount(2);
  for (const _ of [1, 2]) await removers.first().click();
  await expect(removers).toHaveCount(0);

  await composer(page).fill('Count');
  await doubleClick(button(page, 'Send'), () => expect(transcript(page)).toContainText('tick'));
  await composer(page).fill('Half a thought');
  await composer(page).press('Enter');
  await expect(page.getByRole('alert')).toContainText('Wait for the reply');
  await doubleClick(button(page, 'Stop'), () => expect(button(page, 'Send')).toBeEnabled());
  await expect(composer(page)).toHaveValue('Half a thought');
  await expect(page.getByRole('alert')).toHaveCount(0);

  const approval = page.getByRole('region', { name: 'Approval' });
  await page.keyboard.press('ControlOrMeta+n');
  await send(page, 'Look');
  await doubleClick(button(approval, 'Deny'), async () => {
    await expect(approval).toContainText('pears');
    await button(approval, 'Deny').hover();
  });
  await openFromList(page, 'Figs');
  await expect(chatList(page).getByRole('img', { name: 'Waiting for you' })).toBeVisible();

  const dialog = page.getByRole('dialog', { name: 'Chat settings' });
  await doubleClick(button(page, 'Chat settings'), () => expect(dialog).toBeVisible());
  await dialog.getByLabel('System prompt', { exact: true }).fill('Be brief');
  await page.mouse.click(5, 400);
  await expect(dialog.getByLabel('System prompt', { exact: true })).toHaveValue('Be brief');
  await page.keyboard.press('ControlOrMeta+n');
  await chatList(page).getByRole('button', { name: 'Figs' }).click();
  await expect(dialog.getByLabel('System prompt', { exact: true })).toHaveValue('Be brief');
});

test('an edit outlasts a restart and a typo in the file, and says what will go with it', async ({
  user,
  model,
}) => {
  model.onMessage(/./, { content: 'Noted.' });
  const id = await user.haveChat('Orchard', ['Which tree?', 'A medlar.']);
  const first = await user.launch('--session', id);
  await dropOnComposer(first.page, [user.write('soil.txt', 'Chalk')]);
  await button(first.page, 'Remove soil.txt').waitFor();
  await send(first.page, 'Where?');
  await expect(transcript(first.page)).toContainText('Noted.');
  await button(transcript(first.page).getByRole('article').filter({ hasText: 'Where?' }), 'Edit').click();
  await first.page.keyboard.type(' And when?');
  await button(first.page, 'Remove soil.txt').click();
  await slider(first.page).press('End');
  await expect(transcript(first.page)).toContainText('The messages before this one are out of focus');
  await expectAccessible(first.page);
  await first.app.close();

  const { page } = await user.launch('--session', id);
  const editor = page.getByRole('textbox', { name: 'Edit prompt' });
  await expect(editor).toHaveValue('Where? And when?');
  const [path] = user.filesUnder(join(user.library, 'chats'));
  const whole = readFileSync(path, 'utf8');
  writeFileSync(path, whole.replace('"history":', '"history"'));
  await expect(page.getByRole('main').getByRole('alert')).toContainText('cannot be read');
  writeFileSync(path, whole);
  await expect(page.getByRole('main').getByRole('alert')).toHaveCount(0);

  await button(page, 'Send them too').click();
  await editor.press('Enter');
  await expect.poll(() => JSON.stringify(model.getLastRequest().body)).toMatch(/A medlar.*And when/);
  expect(JSON.stringify(model.getLastRequest().body)).not.toContain('Chalk');
});

test('a silent server is timed and can be asked again', async ({ user, model }) => {
  let isHeard = false;
  model.onMessage('Anyone?', () => {
    isHeard = true;
    return new Promise(() => {});
  });
  const { page } = await user.launch();
  await send(page, 'Anyone?');
  await expect.poll(() => isHeard).toBe(true);
  await page.getByRole('status', { name: 'Waiting for the model' }).waitFor();
  await page.clock.setFixedTime(Date.now() + 370_000);
  await expect(transcript(page).getByRole('timer')).toContainText('for 6 min');
  model.clearFixtures();
  model.onMessage('Anyone?', { content: 'Here.' });
  await button(page, 'Retry').dblclick();
  await expect(transcript(page)).toContainText(/Here\..*2 \/ 2/);
});

test('a temporary chat outlasts the shortcut, the move from quick-ask and closing to the tray', async ({
  user,
  model,
}) => {
  model.onMessage(/./, { content: 'Noted.' });
  const { app, page } = await user.launch();
  const startAgain = (...args: string[]) => user.run(args, { withDisplay: true });
  await composer(page).fill('Already here');
  await startAgain('--quick-ask');
  const quick = await pageOf(app, 'quick-ask');
  await composer(quick).fill('Unsent question');
  await quick.getByRole('button', { name: 'Continue in the main window' }).click();
  await expect(composer(page)).toHaveValue('Unsent question');
  await expect(page.getByRole('list', { name: 'Unsent prompts' })).toContainText('Already here');
  await expectAccessible(page);

  await startAgain('--quick-ask');
  await send(quick, '/temp');
  await ask(quick, 'quokka-first', 'Noted.');
  await startAgain('--quick-ask');
  await ask(quick, 'quokka-second', 'Noted.');
  await composer(quick).fill('quokka-third');
  await quick.keyboard.press('ControlOrMeta+o');
  await expect(composer(page)).toHaveValue('quokka-third');

  const window = await app.browserWindow(page);
  await window.evaluate((each) => each.close());
  await expect.poll(() => window.evaluate((each) => each.isVisible())).toBe(false);
  await startAgain();
  await expect.poll(() => window.evaluate((each) => each.isVisible())).toBe(true);
  await expect(transcript(page)).toContainText('quokka-second');
  await expect(composer(page)).toHaveValue('quokka-third');
  await app.close();
  expect(user.filesHolding('quokka')).toEqual([]);
});
