import { call } from './faults/support';
import { expectAccessible } from './support/accessibility';
import { button, composer, openFromList, transcript } from './support/actions';
import { pageOf } from './support/app';
import { expect, test } from './support/fixtures';

async function haveBrokers(user) {
  await user.haveChat('Queue choice', [
    'Hello',
    'Hi.',
    'Which one for orders?',
    'Take RabbitMQ as the broker.',
  ]);
  await user.haveChat('Scaling up', ['Orders are slow', 'Move the broker to Kafka.']);
  await user.haveChat('Pension', ['Who sells funds?', 'A stock broker does.']);
}

test('an answer is made from the ticked passages, and its citations lead to them', async ({
  user,
  model,
}) => {
  await haveBrokers(user);
  model.onMessage('broker', { content: 'All of them [1][2][3][4]. Never this [6].' });
  const { page } = await user.launch();
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('broker');
  await button(page, 'Answer from these').click();
  const dialog = page.getByRole('dialog', { name: 'Answer from your chats' });
  await dialog.getByRole('checkbox', { name: 'Pension' }).uncheck();
  await dialog.getByRole('button', { name: 'Model:' }).click();
  await expect(page.getByRole('combobox', { name: 'Find a model' })).toBeFocused();
  await expect(button(page, 'Compare models side by side…')).toBeHidden({ timeout: 1000 });
  await page.keyboard.press('Escape');
  await expect(dialog.getByRole('status')).toContainText(/4 of 6 passages · ≈\d+ tokens/);
  await expectAccessible(page);
  expect(JSON.stringify(model.getRequests())).not.toContain('broker');
  await dialog.getByRole('button', { name: /^Send to / }).dblclick();

  const citations = transcript(page).getByRole('button', { name: /^Source \d/ });
  await expect(transcript(page)).toContainText('Never this [6].');
  await expect(citations).toHaveCount(4);
  await expect(button(page, 'Send')).toBeVisible();
  expect(JSON.stringify(model.getRequests())).toContain('RabbitMQ');
  expect(JSON.stringify(model.getRequests())).not.toContain('stock broker');
  expect(await user.json('list')).toHaveLength(4);
  const queue = transcript(page)
    .getByRole('button', { name: /^Source \d: Queue choice/ })
    .first();
  await queue.hover();
  await expect(page.getByRole('tooltip')).toContainText('Take RabbitMQ');
  await expectAccessible(page);
  await queue.click();
  await expect(transcript(page).locator('[aria-current=location]')).toContainText('Take RabbitMQ');
});

test('in quick-ask, @ gathers exchanges that Inspect trims, copies and sends, and a question is answered', async ({
  user,
  model,
}) => {
  await haveBrokers(user);
  model.onMessage(/./, { content: 'Done [1].' });
  const { app } = await user.launch('--quick-ask');
  const page = await pageOf(app, 'quick-ask');
  const attached = page.getByRole('list', { name: 'Attachments' }).getByRole('listitem');
  await composer(page).pressSequentially('Compare @rabbit');
  await expect(page.getByRole('option')).toHaveText(/Queue choice/);
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(attached).toHaveText(/Queue choice/);
  await page.keyboard.type('@scaling\n');
  await expect(attached).toHaveText([/Queue choice/, /Scaling up/]);
  await page.keyboard.type('for me@kafka');
  await expect(composer(page)).toHaveValue('Compare for me@kafka');

  await button(page, 'Read or trim Scaling up').click();
  await expect(page.getByLabel('Text from Queue choice')).toHaveValue(/^User: Which one.*RabbitMQ/s);
  await page.getByLabel('Text from Scaling up').fill('Kafka, in short.');
  await expectAccessible(page);
  await button(page, 'Copy as a hand-over').click();
  await expect
    .poll(() => app.evaluate(({ clipboard }) => clipboard.readText()))
    .toMatch(/RabbitMQ.*Kafka, in short\..*Compare/s);
  await button(page.getByRole('dialog', { name: 'The next request' }), 'Send').click();
  await expect(button(page, 'Source 1: Queue choice')).toBeVisible();
  expect(JSON.stringify(model.getRequests())).toContain('Kafka, in short.');
  expect(JSON.stringify(model.getRequests())).not.toContain('Orders are slow');

  await page.keyboard.press('ControlOrMeta+n');
  await expect(transcript(page)).toBeHidden();
  await composer(page).fill('who sells funds?');
  await page.getByRole('button', { name: /^Answer from your chats/ }).click();
  await expect(page.getByRole('button', { name: /^Send to / })).toBeEnabled();
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(button(page, 'Source 1: Pension')).toBeVisible();
});

test('erasing a chat takes its passage out of an open draft, for good', async ({ user }) => {
  await haveBrokers(user);
  const { id } = (await user.json('list')).find(({ title }) => title === 'Queue choice');
  const { app } = await user.launch('--quick-ask');
  const page = await pageOf(app, 'quick-ask');
  const attached = page.getByRole('list', { name: 'Attachments' }).getByRole('listitem');
  await composer(page).pressSequentially('@rabbit\n');
  await expect(attached).toHaveText(/Queue choice/);
  await page.keyboard.type('@scaling\n');
  await expect(attached).toHaveCount(2);
  await user.json('delete', id);
  await call(page, 'trash.empty');
  await expect(attached).toHaveText([/Scaling up/]);
  await page.keyboard.type('@pension\n');
  await expect(attached).toHaveCount(2);

  // Nor does a toast hide the one line.
  await app.evaluate(({ webContents }) => {
    for (const each of webContents.getAllWebContents()) each.send('event', 'notice', 'Mind the gap');
  });
  const [toast, line] = [
    await page.getByText('Mind the gap').boundingBox(),
    await page.getByRole('main').boundingBox(),
  ];
  expect(toast.y).toBeGreaterThanOrEqual(line.y + line.height);
  await app.close();
  expect(user.filesHolding('RabbitMQ')).toEqual([]);
});

test('many calls before one answer are one line, which opens for a match', async ({ user }) => {
  const steps = Array.from({ length: 150 }, (_, at) => [
    { role: 'assistant', content: '', tool_calls: [{ id: `c${at}`, name: 'cat', arguments: '{}' }] },
    { role: 'tool', tool_call_id: `c${at}`, name: 'cat', content: at === 70 ? 'A needle' : 'Hay' },
  ]);
  const history = [
    { role: 'user', content: 'Look' },
    ...steps.flat(),
    { role: 'assistant', content: 'Seen.' },
  ];
  await user.json(
    'import',
    user.write('barn.json', { title: 'Barn', date: new Date().toISOString(), history }),
  );
  const { page } = await user.launch();
  await openFromList(page, 'Barn');
  const line = button(page, '150 tool calls: cat');
  await expect(line).toBeInViewport();
  await expect(transcript(page).getByRole('article')).toHaveText([/Look/, /150 tool calls/, /Seen/]);
  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('needle');
  await expect(transcript(page).getByText('A needle')).toBeInViewport();
});
