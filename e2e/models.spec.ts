import { once } from 'node:events';
import { createServer } from 'node:http';
import { LLMock } from '@copilotkit/aimock';
import { expectAccessible } from './support/accessibility';
import {
  ask,
  button,
  composer,
  openSettings,
  send,
  setContextSize,
  slider,
  textsSent,
  transcript,
} from './support/actions';
import { expect, test } from './support/fixtures';

const prompts = (server: LLMock) => server.getRequests().filter(({ method }) => method === 'POST');

test('from first run to a named, billed chat with a system prompt of its own', async ({ user }) => {
  const server = await LLMock.create({ host: '127.0.0.1', port: 0 });
  await using _ = { [Symbol.asyncDispose]: () => user.leave().then(() => server.stop()) };
  server.on(
    { model: 'claude-sonnet-4-6', userMessage: 'Quinces?' },
    { content: 'Against a wall.', usage: { input_tokens: 10_000, output_tokens: 1000 } },
  );
  server.onMessage('a title', { content: 'Growing quinces' });
  const { page } = await user.launch();

  await button(page, 'Use a local model').click();
  await button(page, 'Connect Ollama or LM Studio').click();
  await expect(page.getByLabel('Provider', { exact: true })).toHaveValue('ollama');
  await page.keyboard.press('Escape');
  await button(page, 'Connect a provider').click();
  await page.getByLabel('Address').fill(server.url);
  await page.getByLabel('API key').fill('sk-ant-made-up');
  await expect(
    page.getByText(/Anthropic processes the chats.*apart from any Claude subscription/),
  ).toBeVisible();
  await button(page, 'Save').click();
  await expect(page.getByText('Name new chats automatically')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(button(page, 'Model: claude-sonnet-4-6')).toBeVisible();

  await button(page, 'Chat settings').click();
  await page.getByLabel('System prompt').fill('You are a gardener.');
  await button(page, 'Keep as a prompt').click();
  await page.keyboard.type('Gardener\n');
  await page.getByLabel('System prompt').fill('Something else');
  await page.getByLabel('Saved prompt', { exact: true }).selectOption('Gardener');
  await page.getByLabel('Temperature').fill('0');
  await expectAccessible(page);
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog')).toBeHidden();

  await ask(page, 'Quinces?', 'Against a wall.');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Growing quinces');
  expect(prompts(server)[0]).toMatchObject({ path: '/v1/messages', body: { temperature: 0 } });
  expect(textsSent(server, 'Quinces?')).toEqual(['You are a gardener.', 'Quinces?']);
  await button(page, 'Inspect').click();
  await expect(page.getByText('So far 11k tokens · $0.05')).toBeVisible();
  await page.keyboard.press('Escape');

  await openSettings(page, 'Spend');
  await expect(page.getByRole('row').last().getByRole('cell')).toHaveText([
    /claude-sonnet-4-6/,
    '2',
    '10k',
    '1k',
    '$0.05 (estimated)', // The mock gives no count for the title.
  ]);
  await expectAccessible(page);
  await page.getByLabel('Input price').fill('0.001');
  await page.keyboard.press('Escape');
  await setContextSize(page, '9000');
  await button(page, 'Inspect').click();
  await expect(page.getByRole('dialog')).toContainText(/of 9,000 tokens.*less than \$0\.0001/);
});

test('a huge imported chat shows its price, asks once before a dear prompt, and refuses one that cannot fit', async ({
  user,
  model,
}) => {
  model.on(
    { model: 'gpt-4o' },
    { content: 'Done.', usage: { prompt_tokens: 300_000, completion_tokens: 2 } },
  );
  const id = await user.haveChat(
    'Huge',
    Array.from({ length: 40 }, () => 'word '.repeat(8000)),
  );
  const { page } = await user.launch('--session', id);
  await expect(page.getByText('≈400k tokens · $1.00')).toBeVisible();
  await slider(page).press('PageUp');
  await expect(page.getByText('≈360k tokens · $0.90')).toBeVisible();

  await send(page, 'Go on');
  const question = page.getByRole('dialog', { name: 'Send this prompt for about $0.90?' });
  await question.getByRole('button', { name: 'Cancel' }).click();
  await expect(composer(page)).toHaveValue('Go on');
  expect(prompts(model)).toEqual([]);
  await composer(page).press('Enter');
  await question.getByRole('button', { name: 'Send anyway' }).click();
  await expect(transcript(page).getByRole('article').last()).toContainText('Done.');
  await expect(button(page, 'Send')).toBeVisible();
  await ask(page, 'And more', 'Done.');

  await setContextSize(page, '200000');
  await expect(page.getByText('≈360k of 200k tokens, too many')).toBeVisible();
  await send(page, 'Too much');
  const offer = page.getByRole('dialog', { name: 'Summarise the older messages?' });
  await expect(offer).toContainText(/in about \d+ requests\. That costs up to about \$\d/);
  await offer.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('alert')).toContainText('gpt-4o has room for 200k. Drag the history slider');
  await expect(composer(page)).toHaveValue('Too much');
  expect(prompts(model)).toHaveLength(2);
});

test('a second provider, typed without /v1 and answering with non-Latin headers, works and is not made the default', async ({
  user,
  model,
}) => {
  model.onMessage('Hello', { content: 'From the first.' });
  const server = createServer((request, response) => {
    const bytes = (text: string) => Buffer.from(text).toString('latin1');
    response.writeHead(request.url?.startsWith('/v1/') ? 200 : 404, bytes('成功'), {
      'x-region': bytes('東京'),
    });
    const choices = [{ delta: { content: '<think>Hm.</think>From the second.' }, finish_reason: 'eos' }];
    response.end(
      Buffer.from(
        request.method === 'GET' ? '[{"id":"quince"}]' : `data: ${JSON.stringify({ choices })}\n\n`,
      ),
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  await using _ = { [Symbol.asyncDispose]: () => user.leave().then(() => void server.close()) };
  const { page } = await user.launch();
  await openSettings(page, 'Providers');
  await button(page, 'Add a provider').click();
  await page.getByLabel('Address').fill(`127.0.0.1:${server.address().port}`);
  await button(page, 'Save').click();
  await expect(page.getByText('No key')).toBeVisible();
  await page.keyboard.press('Escape');
  await ask(page, 'Hello', 'From the first.');

  await page.getByRole('button', { name: /^Model: / }).click();
  await page.getByRole('option', { name: /quince/ }).click();
  await ask(page, 'And you?', 'From the second.');
  await expect(transcript(page)).not.toContainText('<think>');
});
