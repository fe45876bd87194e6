// Takes the README's picture. Run with `npm run screenshots`.
import { chatgptConversation } from '../../electron/formats/test-support';
import { ask, composer, openFromList, slider } from '../support/actions';
import { test } from '../support/fixtures';

const hoursAgo = (hours: number) => Date.now() / 1000 - hours * 3600;
const OLDER = {
  'Flaky upload test on CI': 2,
  'Lisbon in March': 4,
  'Postgres index bloat': 25,
  'Rewrite the pricing email': 27,
  东京三日游行程: 29,
  'Async HTTP in Rust': 70,
  'Sourdough hydration maths': 100,
  'What are qubits?': 140,
  'Glue for a cork floor': 400,
};
const BRAINSTORM = [3, 8, 22, 6, 30, 4, 12, 8, 17, 26, 5, 10, 28, 7, 15, 20].flatMap((length) => [
  'What else could make the profile page faster?',
  'A cache in front of the database would help most. '.repeat(length),
]);
const PLAN = `1. Add a bounded cache keyed on the arguments.
2. Wrap \`load_profile\`, the only slow call.
3. Clear the entry whenever a profile is saved.

\`\`\`python
@lru_cache(maxsize=1024)
def load_profile(user_id: int) -> Profile:
    return db.fetch_profile(user_id)
\`\`\``;

test('the main window', async ({ user, model }) => {
  const options =
    'An in-memory dictionary is the simplest. Redis suits several processes, and a disk cache survives restarts at the cost of slower reads.';
  const exported = [
    chatgptConversation(
      'main',
      'Caching layer for core.py',
      [...BRAINSTORM, 'Which kind of cache should I use?', options],
      hoursAgo(1),
    ),
    ...Object.entries(OLDER).map(([title, hours]) =>
      chatgptConversation(
        title,
        title,
        [title, `Would a cache help with “${title}”? Hardly.`],
        hoursAgo(hours),
      ),
    ),
  ];
  await user.json('import', user.write('conversations.json', exported));
  model.onMessage('dictionary', { content: PLAN });
  const { page } = await user.launch();
  await openFromList(page, 'Caching layer for core.py');
  await slider(page).press('End');
  await ask(page, 'Let’s go with the dictionary. Propose a three-step plan.', 'bounded cache');
  await composer(page).fill('Now implement step 1');
  await page.screenshot({ path: 'docs/screenshot.png' });
});
