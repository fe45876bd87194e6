import { GREETING, writeScriptedModel } from '../electron/models/embedded/test-support';
import {
  ask,
  button,
  chatList,
  composer,
  openFromList,
  send,
  setContextSize,
  slider,
  textsSent,
  transcript,
} from './support/actions';
import { expect, test } from './support/fixtures';

const talk = (messages: number, words: number) =>
  Array.from({ length: messages }, (_, n) => `${n} ${'word '.repeat(words)}`);

test('a long chat shows what its summary costs, which can be stopped or done without', async ({
  user,
  model,
}) => {
  model.onMessage(/^(Go|More)$/, { content: 'Done.' });
  const texts = talk(24, 800);
  const id = await user.haveChat('Long', texts);
  const { page } = await user.launch('--session', id, '-m', 'gpt-4o');
  await setContextSize(page, '8000');
  await expect(page.getByText(/≈24k of 8k tokens, too many/)).toBeVisible();
  await composer(page).fill('word '.repeat(4000));
  await expect(page.getByText(/≈29k of 8k tokens/)).toBeVisible();

  await send(page, 'Go');
  const question = page.getByRole('dialog', { name: 'Summarise the older messages?' });
  await expect(question).toContainText(/reads 22 messages .* in about 12 requests\. (That costs|Its price)/);
  expect(JSON.stringify(model.getRequests())).not.toContain('word word');
  let isSilent = true;
  model.onMessage(/<conversation>/, () => (isSilent ? new Promise(() => {}) : { content: '' }));
  await button(question, 'Summarise').click();
  await expect(page.getByRole('list', { name: 'Unsent prompts' })).toContainText('Go');
  await button(page, 'Stop summarising').click();
  await expect(composer(page)).toHaveValue('Go');
  isSilent = false;

  await composer(page).press('Enter');
  await button(question, 'Use recent messages only').click();
  await expect(transcript(page).getByRole('article').last()).toContainText('Done.');
  expect(textsSent(model, 'Go')).toEqual([...texts.slice(-4), 'Go']);

  // One more exchange brings it near the limit, and the model gives no summary.
  await slider(page).press('ArrowLeft');
  await setContextSize(page, '7000');
  await expect(page.getByText('of 7k tokens')).toBeVisible();
  let answer: (summary: object) => void;
  function keep(resolve) {
    answer = resolve;
  }
  model.prependFixture({
    match: { userMessage: /<conversation>/ },
    response: () => (answer ? { content: '' } : new Promise(keep)),
  });
  await send(page, 'More');
  await expect.poll(() => answer).toBeDefined();
  // The failure waits in its own chat.
  await page.keyboard.press('ControlOrMeta+n');
  answer({ content: '' });
  await chatList(page).getByRole('img', { name: 'Waiting for you' }).click();
  await button(page.getByRole('dialog', { name: 'No summary was made' }), 'Send as it is').click();
  await expect.poll(() => textsSent(model, 'More')).toEqual([...texts.slice(-6), 'Go', 'Done.', 'More']);
  expect((await user.json('show', id)).summaries).toBeUndefined();
});

test('a prompt whose page loads anew during its summary is offered back, and not sent as well', async ({
  user,
  model,
}) => {
  model.onMessage(/^Go$/, { content: 'Done.' });
  let finish: (summary: object) => void;
  const summary = new Promise((resolve) => {
    finish = resolve;
  });
  model.onMessage(/<conversation>/, () => summary);
  const id = await user.haveChat('Long', talk(24, 800));
  const { page } = await user.launch('--session', id, '-m', 'gpt-4o');
  await setContextSize(page, '8000');
  await send(page, 'Go');
  await button(page.getByRole('dialog', { name: 'Summarise the older messages?' }), 'Summarise').click();
  await expect(button(page, 'Stop summarising')).toBeVisible();
  await page.reload();
  finish({ content: 'The gist of it all.' });
  await expect.poll(async () => (await user.json('show', id)).summaries?.length).toBe(1);
  await openFromList(page, 'Long');
  await button(page.getByRole('list', { name: 'Unsent prompts' }), 'Edit').click();
  expect((await user.json('show', id)).history).toHaveLength(24);
  await composer(page).press('Enter');
  await expect(transcript(page).getByRole('article').last()).toContainText('Done.');
  await expect.poll(async () => (await user.json('show', id)).history.length).toBe(26);
});

test('the model on this computer follows the focus, and summarises', async ({ user }) => {
  const file = writeScriptedModel(user.folder);
  user.write('backscroll/config/settings.json', {
    modelOverrides: { 'embedded/scripted': { contextWindow: 8192 } },
  });
  const id = await user.haveChat('Cued', ['#think', 'Yes.', 'Two?', 'Two.']);
  const { page } = await user.launch('--session', id, '-m', file);
  await expect(button(page, 'Model: scripted')).toBeVisible();

  // The model answers its cue for as long as it sees it.
  await ask(page, 'With the cue', 'It is four.');
  await slider(page).press('ArrowRight');
  await ask(page, 'Without', GREETING);
  await send(page, '/compact');
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText(GREETING);
  await ask(page, 'After', GREETING);
  await expect(slider(page)).toHaveAttribute('aria-valuetext', /a summary of 2/);
});
