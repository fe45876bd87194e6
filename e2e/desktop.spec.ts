import type { ElectronApplication } from '@playwright/test';
import { composer, transcript } from './support/actions';
import { expect, test } from './support/fixtures';

const visibleWindows = (app: ElectronApplication) =>
  app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()
      .filter((window) => window.isVisible())
      .map((window) => new URL(window.webContents.getURL() || 'about:blank').hash)
      .sort(),
  );

async function quickAskPage(app: ElectronApplication) {
  const find = () => app.windows().find((page) => page.url().endsWith('#quick-ask'));
  await expect.poll(find).toBeDefined();
  await composer(find()).waitFor();
  return find();
}

test('the global shortcut opens quick-ask; Esc hides it, and one key continues in the main window', async ({
  user,
  model,
  desktop,
}) => {
  model.onMessage('capital of peru', { content: 'Lima.' });
  const { app, page } = await user.launch();
  const quick = await quickAskPage(app);
  expect(await visibleWindows(app)).toEqual(['#main']);
  const summon = async () => {
    desktop.xdotool('key', 'ctrl+shift+space');
    await expect(() =>
      expect(desktop.xdotool('getactivewindow', 'getwindowname')).toBe('Quick ask'),
    ).toPass();
  };

  await summon();
  desktop.xdotool('key', 'Escape');
  await expect.poll(() => visibleWindows(app)).toEqual(['#main']);

  await summon();
  desktop.xdotool('type', 'capital of peru');
  desktop.xdotool('key', 'Return');
  await expect(transcript(quick)).toContainText('Lima.');
  desktop.xdotool('key', 'ctrl+o');
  await expect(transcript(page)).toContainText('Lima.');
  expect(await visibleWindows(app)).toEqual(['#main']);
  expect(await user.json('list')).toMatchObject([{ title: 'capital of peru', messages: 2 }]);
});

test('a click on the tray icon brings back a closed window, and its menu opens quick-ask', async ({
  user,
  desktop,
}) => {
  const { app, page } = await user.launch();
  await page.close();
  await expect.poll(() => visibleWindows(app)).toEqual([]);
  await expect(async () => {
    desktop.xdotool('mousemove', '16', '16', 'click', '1');
    await expect.poll(() => visibleWindows(app), { timeout: 2000 }).toEqual(['#main']);
  }).toPass();

  await expect(async () => {
    desktop.xdotool(
      'mousemove',
      '16',
      '16',
      'click',
      '3',
      'sleep',
      '0.5',
      'mousemove',
      '60',
      '36',
      'sleep',
      '0.2',
      'click',
      '1',
    );
    await expect.poll(() => visibleWindows(app), { timeout: 2000 }).toContain('#quick-ask');
  }).toPass({ timeout: 30_000 });
});

test('starting it again reaches the running instance, with its flags', async ({ user }) => {
  const { app, page } = await user.launch();
  await page.close();
  const again = (...args: string[]) => user.run(args, { withDisplay: true });
  expect(await again('--chat', '--odd "title"')).toMatchObject({ code: 0 });
  await expect.poll(() => visibleWindows(app)).toEqual(['#main']);
  const reopened = app.windows().find((each) => each.url().endsWith('#main'));
  await expect(reopened.getByRole('heading', { level: 1 })).toHaveText('--odd "title"');
  await again('--chat', '--odd "title"');
  await again('--quick-ask');
  await expect.poll(() => visibleWindows(app)).toEqual(['#main', '#quick-ask']);
  expect(await user.json('list')).toHaveLength(1);
});
