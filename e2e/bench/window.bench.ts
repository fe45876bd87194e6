// The window on the largest library, beside a bare Electron window.
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { _electron, type ElectronApplication, type Page } from '@playwright/test';
import { difference, range } from 'es-toolkit';
import { chatList, composer, send, transcript } from '../support/actions';
import { pageOf } from '../support/app';
import { expect, test } from '../support/fixtures';
import { checkout, type User } from '../support/user';
import { callFrom, FRAME_MS, toPaint } from './frames';
import { adoptLibraryOf, chatsOf, embeddingTask, LARGE, MODELS, setSettings } from './libraries';
import { count, medians, memoryOf, percentile, processorTimeOf } from './measure';
import { queriesFor } from './queries';
import { codeAndMaths, streamOn } from './replies';
import { compare, record } from './report';

const STARTS = 5;
const SETTLE_MS = 12_000;
const IDLE_MS = 4000;
/** A fast typist's. */
const KEY_GAP_MS = 60;
const STREAMS = 3;
/** In passages: more than the model gets through during a run. */
const UNEMBEDDED = 1000;
const THREE_FRAMES = { atMost: 3 * FRAME_MS };
const AT_SIZE = `${count(LARGE)} messages`;

const BARE_APP = `
  const { app, BrowserWindow } = require('electron');
  app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 800 }).loadFile('index.html'));`;

function bareApp(user: User): string {
  user.write('bare/index.html', '<!doctype html><nav aria-label="Chats"><button>A chat</button></nav>');
  return user.write('bare/main.cjs', BARE_APP);
}

/** Both apps are ready once they have painted a button in their list of chats. */
async function start(user: User, path: string): Promise<{ app: ElectronApplication; time: number }> {
  const executablePath = createRequire(import.meta.url)('electron');
  const began = Date.now();
  const app = await _electron.launch({ args: [path, '--disable-gpu'], executablePath, env: user.env });
  const ready = await (await app.firstWindow()).waitForFunction(
    () =>
      document.querySelector('nav[aria-label=Chats] button') &&
      performance.getEntriesByName('first-contentful-paint').length > 0 &&
      Date.now(),
  );
  return { app, time: Number(await ready.jsonValue()) - began };
}

test('start and idle', async ({ user }) => {
  await adoptLibraryOf(user, LARGE);
  const paths = [checkout, bareApp(user)];
  const [ours, bare] = await medians(
    range(STARTS),
    paths.map((path) => async () => {
      const { app, time } = await start(user, path);
      await app.close();
      return time;
    }),
  );
  compare(`Start to a usable list, ${AT_SIZE}`, ours, 'ms', ['bare window', bare], { atMost: 1.4 });

  const idle = [];
  // One at a time, or they would share the pages of Electron's own code.
  for (const path of paths) {
    const { app } = await start(user, path);
    const { pid } = app.process();
    await sleep(SETTLE_MS);
    const before = processorTimeOf(pid);
    await sleep(IDLE_MS);
    idle.push({ memory: memoryOf(pid), busy: (100 * (processorTimeOf(pid) - before)) / IDLE_MS });
    await app.close();
  }
  compare(`Idle memory, ${AT_SIZE}`, idle[0].memory, 'MB', ['bare window', idle[1].memory], { atMost: 1.35 });
  record('Idle use of one core', idle[0].busy, '%', { atMost: 1 });
});

async function recordKeystrokes(page: Page, when: string): Promise<void> {
  const queries = Object.values(queriesFor([...chatsOf(10_000)])).flatMap((each) => each.slice(0, 2));
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('option').first().waitFor();
  const isAnswered = (text: string): boolean =>
    document.querySelector<HTMLInputElement>('[role=dialog] input').value === text &&
    document.querySelector('[role=dialog] [aria-busy]').ariaBusy === 'false';
  const times: number[] = [];
  for (const query of [...queries, '"npm install" error', 'package.json exports', 'useEffect -class']) {
    await page.keyboard.press('ControlOrMeta+a');
    for (const [at, key] of [...query].entries()) {
      times.push(await toPaint(page, () => page.keyboard.type(key), isAnswered, query.slice(0, at + 1)));
      await sleep(KEY_GAP_MS);
    }
  }
  const work = `Keystroke to painted results, ${AT_SIZE}, ${when}`;
  record(`${work}: median`, percentile(times, 0.5), 'ms');
  record(`${work}: 95th percentile`, percentile(times, 0.95), 'ms', THREE_FRAMES);
}

test('search as you type', async ({ user }) => {
  await adoptLibraryOf(user, LARGE);
  const { page } = await user.launch();
  await sleep(3000);
  await recordKeystrokes(page, 'idle');
});

test('search as you type, while busy', async ({ user, model }) => {
  const home = await adoptLibraryOf(user, LARGE);
  // With most of the vectors in place, each search by meaning is as dear as it gets.
  if (MODELS) await embeddingTask(user, 'fill', home, String(UNEMBEDDED));
  setSettings(user, 'meaning', { enabled: Boolean(MODELS) });
  const chatFiles = () => user.filesUnder(join(home, 'library/chats'));
  const before = chatFiles();
  streamOn(model, 'Derive', codeAndMaths(600));
  const { app, page } = await user.launch();
  const replying = chatList(page).getByRole('img', { name: 'Replying' });
  for (const number of range(STREAMS)) {
    await page.keyboard.press('ControlOrMeta+n');
    await transcript(page).waitFor({ state: 'hidden' });
    await send(page, `Derive ${number}`);
    await expect(replying).toHaveCount(number + 1);
  }
  await sleep(3000);
  await recordKeystrokes(page, `while ${STREAMS} replies stream${MODELS ? ' and it is being embedded' : ''}`);

  await page.keyboard.press('Escape');
  await expect(replying).toHaveCount(STREAMS);
  if (MODELS) {
    const { enabled, embedded, total } = await user.json('meaning', 'status');
    expect(enabled && embedded < total).toBe(true);
  }
  for (const { id } of await user.json('list', '--limit', String(STREAMS)))
    await callFrom(page, 'reply.stop', { chat: id });
  await expect(replying).toHaveCount(0);
  await app.close();
  for (const path of difference(chatFiles(), before)) rmSync(path);
});

test('quick-ask', async ({ user, desktop }) => {
  const { app } = await user.launch();
  const quick = await pageOf(app, 'quick-ask');
  // The driver makes every page believe that it has the focus, so the window itself is asked.
  const [time] = await medians(range(9), [
    async () => {
      await sleep(300);
      const watch = await app.evaluateHandle(({ BrowserWindow }) => {
        const window = BrowserWindow.getAllWindows().find((each) => each.getTitle() === 'Quick ask');
        const frame = 'new Promise((resolve) => requestAnimationFrame(() => resolve(Date.now())))';
        const focused = new Promise((resolve) => window.once('focus', resolve));
        return { ready: focused.then(() => window.webContents.executeJavaScript(frame)) };
      });
      // xdotool reads the clock just before the last key, so that its own start is not counted.
      desktop.xdotool('keydown', 'ctrl+shift');
      const pressed = Number(
        desktop.xdotool('exec', '--sync', '--args', '2', 'date', '+%s%3N', 'key', '--delay', '0', 'space'),
      );
      desktop.xdotool('keyup', 'ctrl+shift');
      const ready = await watch.evaluate((each) => each.ready);
      await expect(composer(quick)).toBeFocused();
      desktop.xdotool('key', 'Escape');
      return ready - pressed;
    },
  ]);
  record('Shortcut to quick-ask ready for typing', time, 'ms', THREE_FRAMES);
});
