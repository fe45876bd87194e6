// A very long chat: opening, scrolling, streaming into it and typing under it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { range } from 'es-toolkit';
import {
  ask,
  chatList,
  composer,
  dropFiles,
  openFromList,
  send,
  slider,
  transcript,
} from '../support/actions';
import { test } from '../support/fixtures';
import { seededRandom } from './corpus';
import { FRAME_MS, recordSmoothness, SMOOTH, toShow } from './frames';
import { adoptNewHome, chatsOf, MEDIUM, writeExport } from './libraries';
import { medians } from './measure';
import { codeAndMaths, DIAGRAMS, FORMULAS, streamOn } from './replies';
import { compare } from './report';

const LONG = 10_000;
const ROUNDS = 5;

/** They all end alike, so that each has the same to draw. */
function chatOf(title: string, history: object[]) {
  return {
    title,
    date: new Date().toISOString(),
    history: [...history, { role: 'assistant', content: `End of ${title}` }],
  };
}

function timeOpening(page: Page, title: string): Promise<number> {
  const open = () => chatList(page).getByRole('button', { name: title }).click();
  return toShow(page, open, 'article', new RegExp(`End of ${title}`));
}

const type = (page: Page) =>
  page.keyboard.type('The quick brown fox jumps over the lazy dog.', { delay: 80 });

async function eachFrame(frames: number, step: (frame: number) => Promise<unknown>): Promise<void> {
  for (const frame of range(frames)) await Promise.all([step(frame), sleep(FRAME_MS)]);
}

test('a long chat', async ({ user, model }) => {
  const history = [...chatsOf(LONG)].flatMap((chat) => chat.history).slice(0, -1);
  const chats = range(ROUNDS + 1).flatMap((round) => [
    chatOf(`Long ${round}.`, history),
    chatOf(`Short ${round}.`, history.slice(-19)),
  ]);
  adoptNewHome(user, 'home');
  await user.json('import', writeExport(user, 'chats.json', chats));
  const large = writeExport(user, 'large.json', chatsOf(MEDIUM, 3));
  streamOn(model, 'Derive', codeAndMaths(28));
  const running = await user.launch();
  const { page } = running;
  await timeOpening(page, `Short ${ROUNDS}.`);
  await sleep(3000);

  const [long, short] = await medians(
    range(ROUNDS),
    ['Long', 'Short'].map((kind) => (round) => sleep(300).then(() => timeOpening(page, `${kind} ${round}.`))),
  );
  compare('Open a chat of 10,000 messages', long, 'ms', ['one of 20', short], { atMost: 2 });

  await openFromList(page, 'Long 0.');
  await transcript(page).hover();
  await recordSmoothness(running, 'Scroll it fast', { task: 100, dropped: 3 }, () =>
    eachFrame(240, () => page.mouse.wheel(0, -120)),
  );
  const random = seededRandom(4);
  await recordSmoothness(running, 'Jump about in it', { task: 100, dropped: 5 }, async () => {
    const scroller = await transcript(page).elementHandle();
    for (const _ of range(16)) {
      await scroller.evaluate((each, share) => each.scrollTo(0, each.scrollHeight * share), random());
      await sleep(250);
    }
  });

  const { x, y, width, height } = await slider(page).boundingBox();
  await page.mouse.move(x + 2, y + height / 2);
  await recordSmoothness(running, 'Drag its slider', SMOOTH, async () => {
    await page.mouse.down();
    await eachFrame(180, (frame) => page.mouse.move(x + (width * frame) / 180, y + height / 2));
    await page.mouse.up();
  });
  // No model could take the whole chat.
  for (const key of ['End', 'ArrowLeft']) await slider(page).press(key);

  for (const title of ['Short 0.', 'Short 1.', 'Long 0.']) {
    await openFromList(page, title);
    await send(page, 'Derive it');
    await page.getByRole('button', { name: 'Stop' }).waitFor();
  }
  await transcript(page).getByText('Step 0 uses').waitFor();
  await recordSmoothness(running, 'Stream 200 tokens a second into it, and into two more', SMOOTH, () =>
    sleep(5000),
  );
  await page.getByRole('button', { name: 'Send', exact: true }).waitFor();

  await dropFiles(page, [large]);
  await composer(page).focus();
  await recordSmoothness(running, 'Type during an import', SMOOTH, () => type(page));
});

for (const [things, reply, drawn] of [
  ['diagrams', DIAGRAMS, 'img[alt=Diagram]'],
  ['formulas', FORMULAS, '.katex'],
]) {
  // The reply comes whole and the app is new, so that all is drawn at once by code that has yet to load.
  test(`typing under ${things}`, async ({ user, model }) => {
    adoptNewHome(user, 'home');
    model.onMessage('Warm up', { content: 'Ready.' });
    model.onMessage('Draw', { content: reply }, { chunkSize: reply.length });
    const running = await user.launch();
    const { page } = running;
    await ask(page, 'Warm up', 'Ready.');
    await sleep(2000);
    await recordSmoothness(running, `Type while ${things} are drawn`, { ...SMOOTH, dropped: 5 }, async () => {
      await composer(page).fill('Draw');
      await page.keyboard.press('Enter');
      await type(page);
      await page.locator(drawn).last().waitFor({ state: 'attached' });
    });
  });
}
