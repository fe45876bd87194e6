import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { useProbe } from './faults/support';
import { ask, composer, openFromList, send, transcript } from './support/actions';
import { expect, test } from './support/fixtures';

test('killed during a reply, the prompt and the partial reply are there on restart', async ({
  user,
  model,
}) => {
  model.onMessage('Count', { content: 'tick '.repeat(4000) }, { chunkSize: 5, latency: 20 });
  const { app, page } = await user.launch();
  await send(page, 'Count');
  await expect(transcript(page)).toContainText('tick tick');
  const checkpoints = () =>
    user.filesUnder(join(user.home, 'state/replies')).filter((path) => path.endsWith('.json'));
  await expect
    .poll(() =>
      checkpoints()
        .map((path) => readFileSync(path, 'utf8'))
        .join(),
    )
    .toContain('tick tick tick');
  await user.kill(app);

  const { page: reopened } = await user.launch();
  await openFromList(reopened, 'Count');
  await expect(transcript(reopened).getByRole('article')).toContainText(['Count', 'tick tick tick']);
  await expect(transcript(reopened)).toContainText('Cut short');
  await expect.poll(checkpoints).toEqual([]);
});

test('killed in the middle of a save, no saved message is lost and nothing is left in the way', async ({
  user,
  model,
}) => {
  model.onMessage(/./, { content: 'Noted.' });
  const texts = ['First?', 'First.'];
  const id = await user.haveChat('Saving', texts);
  useProbe(user);
  const { app, page } = await user.launch('--session', id);
  await ask(page, 'Saved before the crash', 'Noted.');

  const trigger = user.write('die-before-rename', '');
  const closed = app.waitForEvent('close');
  await composer(page).fill('Being saved');
  await page.keyboard.press('Enter').catch(() => {});
  await closed;
  rmSync(trigger);
  const leftovers = () => user.filesUnder(user.library).filter((path) => path.endsWith('.tmp'));
  expect(leftovers()).toHaveLength(1);

  const { page: reopened } = await user.launch('--session', id);
  await expect(transcript(reopened)).toContainText('Saved before the crash');
  await ask(reopened, 'After the crash', 'Noted.');
  const { history } = await user.json('show', id);
  expect(history.map(({ content }) => content)).toEqual([
    ...texts,
    'Saved before the crash',
    'Noted.',
    'After the crash',
    'Noted.',
  ]);
  await expect.poll(leftovers).toEqual([]);
});
