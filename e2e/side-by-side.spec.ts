import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { expectAccessible } from './support/accessibility';
import { ask, button, chooseFromMore, composer, textsSent, transcript } from './support/actions';
import { pageOf } from './support/app';
import { expect, test } from './support/fixtures';

async function chooseModel(page: Page, name: string) {
  await page.getByRole('combobox', { name: 'Find a model' }).fill(name);
  await expect(page.getByRole('option', { selected: true })).toContainText(name);
  await page.keyboard.press('Enter');
  await expect(button(page, `Remove ${name}`)).toBeVisible();
}

test('an imported chat goes on with the better of two answers, and an old prompt is tried again', async ({
  user,
  model,
}) => {
  const usage = { prompt_tokens: 1000, completion_tokens: 100 };
  model.on({ predicate: () => true }, (request) => ({ content: `Says ${request.model}.`, usage }));
  const id = await user.haveChat('Orchard', ['Which tree?', 'A medlar.', 'Where?', 'By the wall.']);
  const { page } = await user.launch('--session', id);
  const column = (name: string) => page.getByRole('region', { name });

  await composer(page).fill('When?');
  await page.getByRole('button', { name: 'Model:' }).click();
  await button(page, 'Compare models side by side…').click();
  await expect(page.getByRole('textbox', { name: 'Prompt' })).toHaveValue('When?');
  await button(page, 'Remove gpt-4').click();
  await chooseModel(page, 'gpt-4o');
  await chooseModel(page, 'gpt-4.1-nano');
  await expect(page.getByText(/In all \$0\.005\d/)).toBeVisible();
  await expectAccessible(page);
  expect(textsSent(model, 'When?')).toBeUndefined();
  await button(page, 'Compare').dblclick();
  await expect(column('Version 1, gpt-4o')).toContainText(/\d s · \$0\.0035.*Says gpt-4o\./);
  await expect(column('Version 2, gpt-4.1-nano')).toContainText(/\d s · \$0\.0001.*Says gpt-4.1-nano\./);
  await expectAccessible(page);
  await button(column('Version 2'), 'Continue with this one').click();
  await expect(transcript(page)).toContainText(/Says gpt-4.1-nano\..*2 \/ 2/);
  await ask(page, 'Why?', 'Says gpt-4.1-nano.');

  await chooseFromMore(transcript(page).getByRole('article', { name: 'You' }).nth(1), 'Try on my past');
  await button(page, 'Remove gpt-4.1-nano').click();
  await button(page, 'Compare').click();
  await expect(column('Version 1')).toContainText(/In the chat.*By the wall\./);
  await expect(button(column('Version 2, gpt-4o'), 'Continue with this one')).toBeEnabled();
  expect(textsSent(model, 'Where?')).toEqual(['Which tree?', 'A medlar.', 'Where?']);
  await page.keyboard.press('Escape');
  await expect(transcript(page)).toContainText(/By the wall\..*1 \/ 2.*Why\?/);
  await expect(button(page, 'Model: gpt-4.1-nano')).toBeVisible();
  await button(page, 'Compare the versions').first().click();
  await expect(column('Version 2')).toContainText('Says gpt-4o.');
});

test('a message becomes a saved prompt, a preset is one already, and Ctrl+R finds imported prompts', async ({
  user,
}) => {
  user.write('backscroll/config/settings.json', { presets: [{ name: 'Be terse', text: 'Few words.' }] });
  const id = await user.haveChat('Words', ['Put medlar into Welsh', 'Meryswydden.']);
  const { page } = await user.launch('--session', id);
  await chooseFromMore(transcript(page).getByRole('article', { name: 'You' }), 'Save as a prompt');
  await page.getByLabel('Name').fill('translate');
  await expect(page.getByRole('textbox', { name: 'Prompt' })).toHaveValue('Put medlar into Welsh');
  await page.getByRole('textbox', { name: 'Prompt' }).fill('Put {{word}} into {{language}}');
  await expectAccessible(page);
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog', { name: 'Save as a prompt' })).toBeHidden();
  expect(readFileSync(join(user.library, 'prompts/translate.md'), 'utf8')).toContain('Put {{word}}');

  await composer(page).fill('/');
  await expect(page.getByRole('option', { name: '/Be terse' })).toBeVisible();
  await expectAccessible(page);
  await composer(page).fill('/translate quince');
  await composer(page).press('Enter');
  await expect(page.getByLabel('language')).toBeFocused();
  await page.keyboard.type('Basque');
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(composer(page)).toHaveValue('Put quince into Basque');
  await expect(composer(page)).toBeFocused();

  await page.keyboard.press('Control+r');
  await page.keyboard.type('wels');
  await page.getByRole('option', { name: 'Put medlar into Welsh' }).click();
  await expect(composer(page)).toHaveValue('Put medlar into Welsh');
});

test('quick-ask grows from a line, sends the clipboard only once taken, copies, searches and comes back', async ({
  user,
  model,
}) => {
  model.onMessage(/./, { content: 'It is **Lima**.' });
  user.write('backscroll/config/settings.json', { autoTitles: false });
  await user.haveChat('Orchard', ['Which tree?', 'A medlar.']);
  user.write('backscroll/library/prompts/explain.md', 'Explain: {{selection}}');
  const { app } = await user.launch();
  const quick = await pageOf(app, 'quick-ask');
  const window = await app.browserWindow(quick);
  const height = () => window.evaluate((each) => each.getBounds().height);
  const isVisible = () => window.evaluate((each) => each.isVisible());
  const summon = () => user.run(['--quick-ask'], { withDisplay: true });
  const chip = quick.getByRole('button', { name: /^Use the \w+ copied-words/ });

  await app.evaluate(({ clipboard }) => clipboard.writeText('copied-words'));
  await summon();
  await expect(chip).toBeVisible();
  await expect.poll(height).toBeLessThan(140);
  await expectAccessible(quick);
  await ask(quick, 'Capital of Peru?', 'It is Lima.');
  await expect.poll(height).toBe(520);
  expect([JSON.stringify(model.getRequests()).includes('copied'), user.filesHolding('copied-words')]).toEqual(
    [false, []],
  );

  await quick.keyboard.press('Escape');
  await expect.poll(isVisible).toBe(false);
  await summon();
  await expect(chip).toBeVisible();
  await expect(transcript(quick)).toContainText('It is Lima.');
  await expectAccessible(quick);
  await quick.keyboard.press('ControlOrMeta+Shift+c');
  await expect.poll(() => app.evaluate(({ clipboard }) => clipboard.readText())).toBe('It is **Lima**.');
  await button(quick, 'Dismiss').click();

  await quick.keyboard.press('ControlOrMeta+n');
  await expect(transcript(quick)).toBeHidden();
  await quick.keyboard.press('ControlOrMeta+1');
  await composer(quick).fill('/e');
  await expect(quick.getByRole('option', { name: '/explain' })).toBeInViewport({ ratio: 1 });
  await expectAccessible(quick);
  await quick.keyboard.press('Enter');
  await expect(composer(quick)).toHaveValue('Explain: copied-words');
  await expect(quick.getByRole('list', { name: 'Attachments' })).toBeHidden();
  await quick.keyboard.press('ControlOrMeta+[');
  await expect(transcript(quick)).toContainText('Capital of Peru?');

  await quick.keyboard.press('ControlOrMeta+n');
  await expect(transcript(quick)).toBeHidden();
  await quick.keyboard.press('ControlOrMeta+k');
  await expect.poll(height).toBe(520);
  await quick.keyboard.press('Escape');
  await expect.poll(height).toBeLessThan(140);
  expect(await isVisible()).toBe(true);
  await quick.keyboard.press('ControlOrMeta+k');
  await quick.getByRole('combobox', { name: 'Search all chats' }).fill('medlar');
  await expect(quick.getByRole('option')).toHaveCount(1);
  await expectAccessible(quick);
  await quick.keyboard.press('Enter');
  await expect(transcript(quick)).toContainText('A medlar.');
});
