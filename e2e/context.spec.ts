import { expectAccessible } from './support/accessibility';
import {
  ask,
  button,
  chooseFromMore,
  composer,
  dropOnComposer,
  send,
  setContextSize,
  slider,
  textsSent,
  transcript,
} from './support/actions';
import { expect, test } from './support/fixtures';

const TALK = ['One?', 'One.', 'Two?', 'Two.', 'Three?', 'Three.', 'Four?', 'Four.'];

test('pins, exclusions, kept files and a past exchange shape the request, as Inspect shows', async ({
  user,
  model,
}) => {
  model.onMessage(/./, { content: 'Done.' });
  const id = await user.haveChat('Counting', TALK);
  await user.haveChat('Lisbon', ['Where to eat?', 'Try the sardines.', 'And then?', 'Sleep.']);
  const { page } = await user.launch('--session', id);
  const message = (text: string) => transcript(page).getByRole('article').filter({ hasText: text });

  await button(message('One.'), 'Pin this exchange').click();
  await chooseFromMore(message('Three?'), 'Focus from here');
  await expect(transcript(page)).toContainText('4 earlier messages are not sent, except 2 pinned');
  await button(message('Four?'), 'Exclude this exchange').click();
  await button(message('Four.'), 'Include this exchange').click();
  await expect(slider(page)).toHaveAttribute('aria-valuetext', /6 of 8 messages/);
  await send(page, '/undo');
  await expect(transcript(page)).toContainText('Excluded: not sent');
  expect(await user.json('undo', id)).toEqual({ total: 8, active: 2, start: 4 });
  await send(page, '/redo');
  await expect(slider(page)).toHaveAttribute('aria-valuetext', /4 of 8 messages/);

  await dropOnComposer(page, [user.write('core.py', 'old = 1')]);
  await button(page, 'Attach core.py to every prompt').click();
  await expect(page.getByRole('list', { name: 'Attachments' })).toHaveText(
    /^core.pyEvery prompt · ≈\d+ tokens$/,
  );
  user.write('core.py', 'fresh = 2');
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('sardines');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByRole('list', { name: 'Attachments' })).toContainText(/Lisbon.*tokens/);

  await composer(page).fill('Go');
  await button(page, 'Inspect').click();
  const inspector = page.getByRole('dialog', { name: 'The next request' });
  await inspector.getByText('core.py').click();
  await expect(inspector).toContainText(
    /fresh = 2.*One\?.*One\..*Three\?.*Three\..*Here are passages.*Lisbon/s,
  );
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await composer(page).press('Enter');
  await expect(message('Done.')).toBeVisible();
  expect(
    model
      .getRequests()
      .findLast(({ body }) => body?.messages)
      .body.messages.map(({ content }) => content),
  ).toEqual([
    expect.stringContaining('fresh = 2'),
    ...['One?', 'One.', 'Three?', 'Three.'],
    expect.stringMatching(
      /\[1] From the chat "Lisbon.*User: Where to eat\?\n\nAssistant: Try the sardines\.\n.*\nGo$/s,
    ),
  ]);

  user.write('core.py', Buffer.of(0, 1));
  await expect(button(page, 'Send')).toBeVisible();
  await send(page, 'Again');
  await expect(page.getByRole('alert')).toContainText(
    'core.py is kept in context, and cannot be read. It is binary',
  );
  await send(page, '/drop core.py');
  await expect(button(page, 'Files attached to every prompt')).toBeHidden();
});

test('near the limit a chat is compacted: a failure asks, and the summary can be edited and undone', async ({
  user,
  model,
}) => {
  model.onMessage(/worth remembering/, { content: '- The user counts in English.' });
  model.onMessage(/^(Go|More)$/, { content: 'Done.' });
  const texts = TALK.map((text, n) => (n < 4 ? `${text} ${'word '.repeat(1450)}` : text));
  const id = await user.haveChat('Counting', texts);
  const { page } = await user.launch('--session', id, '-m', 'gpt-4o');
  await setContextSize(page, '8000');
  await expect(page.getByText('of 8k tokens')).toBeVisible();

  // The model has no answer yet to a request for a summary.
  await send(page, 'Go');
  const failure = page.getByRole('dialog', { name: 'No summary was made' });
  await expect(button(failure, 'Send as it is')).toBeVisible();
  await expectAccessible(page);
  expect((await user.json('show', id)).summaries).toBeUndefined();
  model.onMessage(/Summarise the conversation/, { content: 'They counted to two.' });
  await button(failure, 'Try again').click();
  await expect(transcript(page).getByRole('article').last()).toContainText('Done.');
  expect(textsSent(model, 'Go')).toEqual([
    expect.stringContaining('They counted to two.'),
    ...TALK.slice(4),
    'Go',
  ]);
  expect(user.filesHolding('The user counts in English.').join()).toContain('daily');

  const summary = page.getByRole('region', { name: 'Summary' });
  await button(page, 'Summary').click();
  await button(summary, 'Edit the summary').click();
  await page.getByRole('textbox', { name: 'Summary text' }).fill('One and two.');
  await button(summary, 'Save').click();
  await expect(button(summary, 'Save')).toBeHidden();
  await ask(page, 'More', 'Done.');
  expect(textsSent(model, 'More')[0]).toMatch(/One and two\.$/);
  await expect(slider(page)).toHaveAttribute('aria-valuetext', /8 of 12 messages and a summary of 4/);
  await button(page, 'Summary').click();
  await button(summary, 'Undo the summary').click();
  await expect(slider(page)).toHaveAttribute('aria-valuetext', /12 of 12 messages/);

  await send(page, '/compact');
  await expect(slider(page)).toHaveAttribute('aria-valuetext', /a summary of 4/);
});

test('a temporary chat can keep a file and be compacted, and none of it reaches the disk', async ({
  user,
  model,
}) => {
  model.onMessage(/<conversation>/, { content: '- Unrecorded gist.' });
  model.onMessage(/./, { content: 'Done.' });
  const { page } = await user.launch();
  await send(page, '/temp');
  await send(page, `/add ${user.write('Unrecorded.txt', 'Unrecorded text')}`);
  await expect(page.getByRole('list', { name: 'Attachments' })).toContainText('Unrecorded.txtEvery prompt');
  for (const prompt of ['One', 'Two', 'Three']) await ask(page, prompt, 'Done.');
  await send(page, '/compact');
  await expect(page.getByRole('region', { name: 'Summary' })).toContainText('Unrecorded gist.');
  await ask(page, 'Four', 'Done.');
  expect(textsSent(model, 'Four')[0]).toMatch(/Unrecorded text.*Unrecorded gist/s);
  expect(user.filesHolding('Unrecorded')).toEqual([]);
});
