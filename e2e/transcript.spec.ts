import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { ANSWERS } from '../renderer/features/markdown/test-support';
import { expectAccessible } from './support/accessibility';
import {
  ask,
  button,
  chooseFromMore,
  composer,
  openFromList,
  send,
  slider,
  textsSent,
  transcript,
} from './support/actions';
import { expect, test } from './support/fixtures';
import { checkout } from './support/user';

const scrollTop = (page: Page) => transcript(page).evaluate((element) => element.scrollTop);
const topOf = async (locator: Locator) => Math.round((await locator.boundingBox())?.y ?? Number.NaN);
const lines = (count: number) => Array.from({ length: count }, (_, n) => `Line ${n}.`).join('\n\n');

/** The text around the current match, if that is in sight. */
const currentMatch = (page: Page) =>
  transcript(page).evaluate((scroller) => {
    const [range] = (CSS.highlights.get('current') ?? []) as Iterable<Range>;
    const [box, view] = [range?.getBoundingClientRect(), scroller.getBoundingClientRect()];
    return box && box.top >= view.top && box.bottom <= view.bottom && range?.startContainer.textContent;
  });

test('Markdown is drawn as models write it, copies both ways, and fetches nothing unasked', async ({
  user,
  model,
}) => {
  const requests: unknown[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.setHeader('content-type', 'image/png');
    response.end(readFileSync(join(checkout, 'build/icons/icon.png')));
  }).listen(0, '127.0.0.1');
  await once(server.unref(), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const answer = [...Object.values(ANSWERS), '```mermaid\nnot a diagram\n```', '```python\nreturn 1\n```']
    .join('\n\n')
    .replace('https://example.test/chart', `http://${host}/chart`);
  model.onMessage('Show me', { content: answer }, { chunkSize: 100 });
  const { app, page } = await user.launch();
  await ask(page, 'Show me', 'return 1');

  const reply = transcript(page).getByRole('article', { name: 'Reply' });
  await expect(reply.locator('.katex')).toHaveCount(5);
  await expect(reply).toContainText('A tutor costs $40 an hour, or $350 for ten.');
  await expect(reply).toContainText('List<String>');
  await expect(reply.getByRole('checkbox', { name: 'Done' })).toBeChecked();
  await expect(reply.getByRole('link', { name: 'the API' })).toHaveAttribute('target', '_blank');
  await expect(reply.getByRole('img', { name: 'Diagram' })).toHaveJSProperty('complete', true);
  await expect(reply).toContainText('not a diagramThis diagram could not be drawn.');
  await expect(reply.locator('.hljs-keyword').last()).toHaveText('return');
  await expectAccessible(page);

  const copied = () => app.evaluate(({ clipboard }) => clipboard.readText());
  await button(reply.locator('div:has(> pre)', { hasText: 'return 1' }), 'Copy code').click();
  await expect.poll(copied).toBe('return 1');
  await button(reply, 'Copy as Markdown').click();
  await expect.poll(copied).toBe(answer);
  await chooseFromMore(reply, 'Copy as rich text');
  await page.evaluate(() =>
    addEventListener(
      'paste',
      (event) => {
        document.body.dataset.pasted = event.clipboardData?.getData('text/html');
      },
      true,
    ),
  );
  await expect
    .poll(async () => {
      await app.evaluate(({ BrowserWindow }) =>
        BrowserWindow.getAllWindows()
          .find((each) => each.isVisible())
          ?.webContents.paste(),
      );
      return page.locator('body').getAttribute('data-pasted');
    })
    .toMatch(/<h2.*<mfrac>.*<table/s);

  expect(requests).toEqual([]);
  await button(reply, `A chart Load from ${host}`).click();
  await expect(reply.getByRole('img', { name: 'A chart' })).not.toHaveJSProperty('naturalWidth', 0);
  expect(requests).toEqual(['/chart.png']);
});

test('editing and answering again make versions, and a fork leaves the original alone', async ({
  user,
  model,
}) => {
  model.on({ userMessage: 'Capital', model: 'other' }, { content: 'Another says Rome.' });
  model.onMessage('France', { content: 'Paris.' });
  model.onMessage('Italy', { content: 'Rome.' });
  const { page } = await user.launch('-m', 'first');
  await ask(page, 'Capital of France?', 'Paris.');
  const prompt = transcript(page).getByRole('article', { name: 'You' });
  const reply = transcript(page).getByRole('article', { name: 'Reply' });

  await button(prompt, 'Edit').click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type('Capital of Italy?\n');
  await expect(reply).toContainText('Rome.');
  await expect(prompt).toContainText('2 / 2');
  expect(textsSent(model, 'Capital of Italy?')).toEqual(['Capital of Italy?']);

  await button(reply, 'Answer again').click();
  await expect(reply).toContainText('2 / 2');
  await chooseFromMore(reply, 'Answer with another model');
  await page.getByRole('combobox', { name: 'Find a model' }).fill('other');
  await page.getByRole('option', { name: /^other/ }).click();
  await expect(reply).toContainText(/Another says Rome.*3 \/ 3.*other/);
  await button(prompt, 'Previous version').click();
  await expect(reply).toContainText('Paris.');

  await chooseFromMore(prompt, 'Fork from here');
  await expect(page.getByRole('heading', { level: 1 })).toContainText('(fork)');
  await expect(reply).toHaveCount(0);
  await button(prompt, 'Answer this').click();
  await expect(reply).toContainText('Another says');
  const [, original] = await user.json('list');
  expect(await user.json('show', original.id)).toMatchObject({
    history: { length: 2 },
    branches: { length: 4 },
  });
});

test('a prompt goes to the top even if its answer is over before the transcript has loaded', async ({
  user,
  model,
}) => {
  model.onMessage('List', { content: lines(200) }, { chunkSize: 1000 });
  const { app, page } = await user.launch();
  // The first page may have loaded it already, and what comes from the cache cannot be held back.
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Network.enable');
  await devtools.send('Network.setCacheDisabled', { cacheDisabled: true });
  const held = await app.evaluateHandle(({ session }) => {
    const held = Promise.withResolvers<void>();
    session.defaultSession.webRequest.onBeforeRequest(({ url }, proceed) =>
      url.includes('/Transcript-') ? held.promise.then(() => proceed({})) : proceed({}),
    );
    return held;
  });
  await page.reload();
  await expect(composer(page)).toBeFocused();
  await send(page, 'List');
  await expect(slider(page)).toHaveAttribute('aria-valuetext', /2 of 2 messages/);
  await expect(transcript(page)).toBeHidden();
  await held.evaluate(({ resolve }) => resolve());
  await expect(transcript(page)).toContainText('Line 0.');
  await expect(transcript(page).getByText('List', { exact: true })).toBeInViewport();
});

test('a prompt goes to the top, and the view follows its answer only when asked', async ({ user, model }) => {
  await user.haveChat('Long', ['Before', lines(60)]);
  model.onMessage('List', { content: lines(4000) }, { chunkSize: 20, latency: 15 });
  const { page } = await user.launch();
  await openFromList(page, 'Long');
  await send(page, 'List');
  const grows = async () => {
    const height = () => transcript(page).evaluate((element) => element.scrollHeight);
    await expect.poll(height).toBeGreaterThan((await height()) + 300);
  };
  const prompt = transcript(page).getByText('List', { exact: true });
  await expect(transcript(page).getByRole('article').last()).toContainText('Line 20.');
  await grows();
  await expect.poll(async () => (await topOf(prompt)) - (await topOf(transcript(page)))).toBe(28);

  const held = await scrollTop(page);
  await button(page, 'Jump to the latest message').click();
  await grows();
  await expect.poll(() => scrollTop(page)).toBeGreaterThan(held + 500);
  await transcript(page).hover();
  // A line, and not the offset, which rightly changes when text above the view is drawn late.
  await transcript(page).evaluate((element) =>
    element.addEventListener('wheel', () => {
      const line = [...element.querySelectorAll('p')].find((p) => p.getBoundingClientRect().top > 100);
      line.dataset.wheeledAt = String(Math.round(line.getBoundingClientRect().top));
    }),
  );
  await page.mouse.wheel(0, -400);
  await expect(button(page, 'Jump to the latest message')).toBeVisible();
  await grows();
  const line = transcript(page).locator('[data-wheeled-at]');
  const expected = Number(await line.getAttribute('data-wheeled-at')) + 400;
  await expect.poll(() => topOf(line)).toBe(expected);
  await grows();
  await expect.poll(() => topOf(line)).toBe(expected);
});

test('find and the outline reach all of a long chat, and the place survives a restart', async ({ user }) => {
  const history = Array.from({ length: 3000 }, (_, n) => ({
    role: n % 2 ? 'assistant' : 'user',
    content: `${n % 2 ? 'Answer' : 'Question'} ${n}`,
    ...(n === 11 && { reasoning: 'A folded needle.' }),
    ...(n === 1501 && {
      content: `${lines(9000)}\n\nA buried NEEDLE.\n\n\`\`\`\n${lines(3000)}\nneedle in code\n\`\`\``,
    }),
  }));
  await user.json('import', user.write('long.json', { title: 'Haystack', date: '2027-01-01', history }));
  await user.haveChat('Other', ['Hello', 'Hi']);
  const { app, page } = await user.launch();
  await openFromList(page, 'Haystack');
  await expect(transcript(page).getByText('Answer 2999')).toBeInViewport();

  await page.keyboard.press('ControlOrMeta+Shift+o');
  await expect(page.getByRole('listbox', { name: 'Prompts' })).toBeFocused();
  for (const key of ['Home', 'PageDown']) await page.keyboard.press(key);
  await expect(page.getByRole('option', { selected: true })).toHaveText('11 Question 20');
  await page.keyboard.press('Enter');
  await expect(transcript(page).getByText('Question 20', { exact: true })).toBeInViewport();

  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('needle');
  await expect(page.getByRole('search')).toContainText('2 of 3');
  for (const text of ['A buried NEEDLE.', 'needle in code', 'A folded needle.', 'A buried NEEDLE.']) {
    await expect.poll(() => currentMatch(page)).toContain(text);
    await page.keyboard.press('Enter');
  }
  await page.keyboard.press('Shift+Enter');
  await expect.poll(() => currentMatch(page)).toContain('buried');
  await expectAccessible(page);
  expect(await transcript(page).locator('p').count()).toBeLessThan(2000);
  await page.keyboard.press('Escape');

  // What is drawn late, above the view, must not move what is being read.
  const moves = await transcript(page).evaluate(async (scroller) => {
    // Just before the paint. At the start of a frame, the page has yet to make up for what has grown.
    async function frame() {
      await new Promise(requestAnimationFrame);
      await new Promise((resolve) =>
        new ResizeObserver((_, observer) => resolve(observer.disconnect())).observe(scroller),
      );
    }
    await frame();
    const seen = new Set<number>();
    for (let step = 0; step < 8; step++) {
      const line = [...scroller.querySelectorAll('p')].find(
        (p) => p.getBoundingClientRect().top > 100,
      ) as Element;
      const before = line.getBoundingClientRect().top;
      scroller.scrollTop -= 900;
      for (let frames = 0; frames < 3; frames++) await frame();
      seen.add(Math.round((line.getBoundingClientRect().top - before) / 10) * 10);
    }
    return [...seen];
  });
  expect(moves).toEqual([900]);
  await transcript(page).getByText('A buried NEEDLE.').scrollIntoViewIfNeeded();
  await page.evaluate(() => new Promise(requestAnimationFrame));

  const buried = (window: Page) => topOf(transcript(window).getByText('A buried NEEDLE.'));
  const left = await buried(page);
  await openFromList(page, 'Other');
  await openFromList(page, 'Haystack');
  await expect.poll(() => buried(page)).toBeCloseTo(left, -0.5);
  await app.close();
  const again = await user.launch();
  await openFromList(again.page, 'Haystack');
  await expect.poll(() => buried(again.page)).toBeCloseTo(left, -0.5);
});
