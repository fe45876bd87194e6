// Takes the README's picture. Run with `npm run screenshots`.
import { button, composer, openFromList, slider, transcript } from '../support/actions';
import { expect, test } from '../support/fixtures';

const BRAINSTORM = [3, 8, 22, 6, 30, 4, 12, 8, 17, 26, 5, 10, 28, 7, 15, 20].flatMap((length) => [
  'What else could make the profile page faster?',
  'A cache in front of the database would help most. '.repeat(length),
]);
/** Title, age in days, source, project and messages. */
const CHATS: [string, number, string, string?, string[]?][] = [
  ['Speed up the profile page', 0.01, 'chatgpt', 'Shop', BRAINSTORM],
  ['Flaky upload test on CI', 0.05, 'claude-code', 'Shop'],
  ['Lisbon in March', 0.1, 'gemini', 'Travel'],
  ['Rewrite the pricing email', 1, 'claude'],
  ['东京三日游行程', 1.05, 'chatgpt', 'Travel'],
  ['Postgres index bloat', 3, 'codex', 'Shop'],
  ['Sourdough hydration maths', 4, 'claude'],
  ['Async HTTP in Rust', 5, 'chatgpt'],
  ['Glue for a cork floor', 6, 'gemini'],
  [
    'Stale avatars bug',
    80,
    'claude-code',
    'Shop',
    [
      'Why do old avatars come back after a save?',
      'Each worker has its own lru_cache, and a save clears only one of them. I removed the cache.',
    ],
  ],
  [
    'Redis or a dictionary?',
    290,
    'chatgpt',
    'Shop',
    ['Do I need Redis for one process?', 'No. Use a dictionary until you run several workers.'],
  ],
];
const ANSWER = `Yes, twice, and the second time changed the answer.

- You first chose a dictionary, to last until you ran several workers [1].
- You then took it out, because a save cleared only one worker’s copy [2].

You have several workers now, so use **Redis**, and delete the key on every save.`;

test('the main window', async ({ user, model }) => {
  await user.json('list');
  for (const [position, [title, days, agent, project, texts = [title, 'Done.']]] of CHATS.entries()) {
    const time = new Date(Date.now() - days * 86_400_000).toISOString();
    const history = texts.map((content, n) => ({ role: n % 2 ? 'assistant' : 'user', content, time }));
    user.write(`backscroll/library/chats/${position}.json`, { title, date: time, agent, project, history });
  }
  await user.json('list');
  model.onMessage(/./, { content: ANSWER });
  const { page } = await user.launch();
  await openFromList(page, 'Speed up the profile page');
  await slider(page).press('End');
  for (const word of ['Redis', 'avatars']) {
    await composer(page).pressSequentially(`@${word}`);
    await page.getByRole('option', { name: word }).click();
    await expect(page.getByRole('list', { name: 'Attachments' })).toContainText(word);
  }
  await composer(page).fill('Haven’t I tried a cache here before?');
  await composer(page).press('Enter');
  const citation = transcript(page).getByRole('list', { name: 'Sources' }).getByText('Stale avatars bug');
  await citation.waitFor();
  await button(page, 'Send').waitFor();
  await composer(page).fill('Then write it with Redis');
  await citation.hover();
  await page.getByRole('tooltip').waitFor();
  await page.screenshot({ path: 'docs/screenshot.png' });
});
