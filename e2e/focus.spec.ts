import { ask, openFromList, slider, textsSent, transcript } from './support/actions';
import { expect, test } from './support/fixtures';

const PLAN = ['What are the options?', 'Three options.', 'Plan the dictionary.', 'A plan in three steps.'];

test('with the focus at 2 only messages 2 and 3 are sent, and after Reset all are', async ({
  user,
  model,
}) => {
  model.onMessage(/./, { content: 'Done.' });
  const id = await user.haveChat('Caching', PLAN);
  await user.haveChat('Caching again', PLAN);
  const { page } = await user.launch('--session', id);

  await slider(page).press('ArrowRight');
  await expect(page.getByText('Next prompt uses 2 of 4 messages, from exchange 2')).toBeVisible();
  await expect(transcript(page)).toContainText('Focus starts here · 2 earlier messages are not sent');
  await expect(transcript(page).locator('[data-dimmed]')).toContainText(PLAN.slice(0, 2));
  await ask(page, 'Step one', 'Done.');
  expect(textsSent(model, 'Step one')).toEqual([PLAN[2], PLAN[3], 'Step one']);
  expect(await user.json('history', id, 'view')).toEqual({ total: 6, active: 4, start: 2 });

  await openFromList(page, 'Caching again');
  await slider(page).press('ArrowRight');
  await page.getByRole('button', { name: 'Reset' }).click();
  await expect(page.getByText('Next prompt uses 4 of 4 messages · ')).toBeVisible();
  await ask(page, 'Step two', 'Done.');
  expect(textsSent(model, 'Step two')).toEqual([...PLAN, 'Step two']);
});

test('with 5,000 exchanges it can be dragged, stepped exactly, and set from the command line', async ({
  user,
}) => {
  const id = await user.haveChat(
    'Long',
    Array.from({ length: 10_000 }, (_, n) => `Message number ${n}.`),
  );
  const { page } = await user.launch('--session', id);
  await expect(transcript(page).getByText('Message number 9999.')).toBeInViewport();

  const box = await slider(page).boundingBox();
  await page.mouse.move(box.x + 2, box.y + 10);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / 2, box.y + 10, { steps: 10 });
  await page.mouse.up();
  await expect(slider(page)).toHaveAttribute('aria-valuenow', '2500');
  await slider(page).press('ArrowRight');
  await expect(transcript(page).getByText('Message number 5002.')).toBeInViewport();
  await expect
    .poll(() => user.json('history', id, 'view'))
    .toEqual({ total: 10_000, active: 4998, start: 5002 });
  expect(await transcript(page).getByRole('article').count()).toBeLessThan(60);

  await user.json('history', id, 'set', '-2');
  await expect(page.getByText('Next prompt uses 2 of 10,000 messages, from exchange 5,000')).toBeVisible();
});
