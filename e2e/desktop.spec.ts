import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ElectronApplication } from '@playwright/test';
import { composer, openSettings, transcript } from './support/actions';
import { pageOf } from './support/app';
import { expect, test } from './support/fixtures';
import type { Running } from './support/user';

const visibleWindows = (app: ElectronApplication) =>
  app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()
      .filter((window) => window.isVisible())
      .map((window) => new URL(window.webContents.getURL() || 'about:blank').hash)
      .sort(),
  );

test('the global shortcut opens quick-ask; Esc hides it, and one key continues in the main window', async ({
  user,
  model,
  desktop,
}) => {
  model.onMessage('capital of peru', { content: 'Lima.' });
  const { app, page } = await user.launch();
  const quick = await pageOf(app, 'quick-ask');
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

test('a later build takes over from the one that is running, with its draft', async ({ user }) => {
  const old = await user.launch();
  await composer(old.page).fill('Half a thought');
  user.write('backscroll/state/window/built-at', '1');
  const [{ page }] = await Promise.all([user.launch(), old.app.waitForEvent('close')]);
  await expect(composer(page)).toHaveValue('Half a thought');
});

test('starting it again reaches the running instance, with its flags', async ({ user }) => {
  const { app, page } = await user.launch();
  await page.close();
  const again = (...args: string[]) => user.run(args, { withDisplay: true });
  expect(await again('--chat', '--odd "title" 日本')).toMatchObject({ code: 0 });
  await expect.poll(() => visibleWindows(app)).toEqual(['#main']);
  const reopened = await pageOf(app, 'main');
  await expect(reopened.getByRole('heading', { level: 1 })).toHaveText('--odd "title" 日本');
  await again('--chat', '--odd "title" 日本');
  await again('--quick-ask');
  await expect.poll(() => visibleWindows(app)).toEqual(['#main', '#quick-ask']);
  expect(await user.json('list')).toHaveLength(1);
});

test('a recorded shortcut works at once; the login entry, bounds and zoom outlast a restart', async ({
  user,
  desktop,
}) => {
  const { app, page } = await user.launch();
  await openSettings(page, 'General');
  await page.getByLabel('Quick-ask shortcut').click();
  await page.keyboard.press('k');
  await expect(page.getByText('Other programs need that key.')).toBeVisible();
  await page.keyboard.press('Control+Alt+j');
  await expect(page.getByLabel('Quick-ask shortcut')).toHaveValue('Ctrl Alt J');
  await page.getByLabel('Start at login').click();
  await expect(page.getByLabel('Start at login')).toBeChecked();
  const [entry] = user.filesUnder(join(user.folder, '.config/autostart'));
  expect(readFileSync(entry, 'utf8')).toMatch(/^Exec=.*BACKSCROLL_HOME.*"--background"$/m);

  desktop.xdotool('key', 'ctrl+equal');
  await expect.poll(() => page.evaluate(() => devicePixelRatio)).toBeGreaterThan(1);
  await (await app.browserWindow(page)).evaluate((window) => window.setSize(900, 600));
  await expect.poll(() => page.evaluate(() => innerWidth)).toBeLessThan(900);
  desktop.xdotool('key', 'ctrl+alt+j');
  await expect.poll(() => visibleWindows(app)).toContain('#quick-ask');

  const boundsOf = async ({ app, page }: Running) =>
    (await app.browserWindow(page)).evaluate((window) => window.getBounds());
  const bounds = await boundsOf({ app, page });
  await app.close();
  const again = await user.launch();
  await expect.poll(() => boundsOf(again)).toEqual(bounds);
  expect(await again.page.evaluate(() => devicePixelRatio)).toBeGreaterThan(1);
});

test('no dictionary is fetched unasked, and Help opens a log that holds no chat text', async ({ user }) => {
  const id = await user.haveChat('Zanzibar', ['Zanzibar?', 'Yes.']);
  const { app, page } = await user.launch('--session', id);
  if (process.platform === 'linux')
    expect(await app.evaluate(({ session }) => session.defaultSession.getSpellCheckerLanguages())).toEqual(
      [],
    );

  writeFileSync(user.filesUnder(join(user.library, 'chats'))[0], 'Zanzibar, damaged');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('cannot be read');
  await page.getByRole('switch', { name: 'Memory in this chat' }).click();
  await expect(page.getByText(/is unreadable.*Zanzibar/).first()).toBeAttached();
  user.pageErrors.length = 0;
  const opened = await app.evaluate(
    ({ Menu, shell }) =>
      new Promise<string>((resolve) => {
        shell.openPath = async (path) => {
          resolve(path);
          return '';
        };
        Menu.getApplicationMenu().getMenuItemById('show-log').click();
      }),
  );
  expect(readFileSync(opened, 'utf8')).toContain('chat.edit: Error');
  expect(readFileSync(opened, 'utf8')).not.toContain('Zanzibar');
});
