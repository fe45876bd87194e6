import { readFileSync } from 'node:fs';
import mammoth from 'mammoth';
import { extractText } from 'unpdf';
import { expectAccessible } from './support/accessibility';
import { button, chooseFromMore, transcript } from './support/actions';
import { answerPicker } from './support/app';
import { expect, test } from './support/fixtures';

test('ticked exchanges are previewed, copied and saved without their secrets', async ({ user }) => {
  const id = await user.haveChat('Deploying', [
    'Something personal',
    'Noted.',
    'Why does DB_PASSWORD=hunter2hunter2 fail?',
    'It has **expired**.',
    'And now?',
    'Rotate it.',
  ]);
  const { app, page } = await user.launch('--session', id);
  const share = () =>
    chooseFromMore(transcript(page).getByRole('article').filter({ hasText: 'expired' }), 'Share');
  const preview = page.getByRole('region', { name: 'Preview' });
  await share();
  await expect(preview).toContainText('DB_PASSWORD=[redacted]');
  await page.getByRole('checkbox', { name: '3. And now?' }).check();
  await expect(preview).toContainText('Rotate it.');
  await expectAccessible(page);
  await button(page, 'Copy').click();
  await expect(preview).toBeHidden();
  const copied = await app.evaluate(({ clipboard }) => clipboard.readText());
  expect(copied).toMatch(/\[redacted\].*It has \*\*expired\*\*.*Rotate it/s);
  expect(copied).not.toMatch(/personal|hunter2/);

  await answerPicker(app, user.folder);
  for (const format of ['PDF', 'Word']) {
    await share();
    await button(page, 'Save as').click();
    await page.getByRole('menuitem', { name: format }).click();
    await expect(preview).toBeHidden();
  }
  const [pdf, word] = ['pdf', 'docx'].map((ending) =>
    readFileSync(user.filesUnder(user.folder).find((path) => path.endsWith(`.${ending}`))),
  );
  const { text } = await extractText(new Uint8Array(pdf), { mergePages: true });
  expect(text).toContain('It has expired.');
  expect(text).not.toMatch(/personal|hunter2|Rotate/);
  expect((await mammoth.extractRawText({ buffer: word })).value).toContain('It has expired.');
});
