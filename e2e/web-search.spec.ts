import { ask } from './support/actions';
import { expect, test } from './support/fixtures';

test('web search is off in a chat from elsewhere, until it is switched on here', async ({ user, model }) => {
  model.onMessage(/./, { content: 'Nothing new.' });
  Object.assign(user.env, {
    OPENAI_API_KEY: '',
    OPENAI_BASE_URL: '',
    OPENROUTER_API_KEY: 'test-key',
    OPENROUTER_BASE_URL: `${model.url}/v1`,
  });
  const id = 'aaaaaaaaaaaaaaaa';
  const settings = { tools: { elsewhere: { web_search: true } } };
  const history = [{ role: 'user', content: 'Hello' }];
  await user.json('import', user.write('chat.json', { format: 1, id, title: 'News', settings, history }));
  const { page } = await user.launch('--session', id, '-m', 'gpt-4o');
  const search = page.getByRole('switch', { name: 'Web search' });

  await expect(search).not.toBeChecked();
  await ask(page, 'Off', 'Nothing new.');
  await search.click();
  await expect(search).toBeChecked();
  await ask(page, 'On', 'Nothing new.');
  const asked = model.getRequests().filter(({ body }) => body?.stream);
  expect(asked.map(({ body }) => body.plugins)).toEqual([undefined, [{ id: 'web' }]]);
  expect((await user.json('show', id)).settings.tools).toMatchObject(settings.tools);
});
