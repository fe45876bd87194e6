import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { chromium } from '@playwright/test';
import { chatgptConversation, zipOf } from '../../electron/formats/test-support';
import { GREETING, writeScriptedModel } from '../../electron/models/embedded/test-support';
import { ask, dropFiles, slider, textsSent, transcript } from '../support/actions';
import { expect, test } from '../support/fixtures';
import { checkout, type User } from '../support/user';
import { importsAndSearches, opensTheWindow, run, servesOtherAgents } from './support';

const built = join(
  checkout,
  'dist',
  process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`,
);

/** Through Chromium's own port, since a fuse turns off the inspector that Playwright's Electron driver needs. */
async function launch(user: User) {
  const args = ['--no-sandbox', '--disable-gpu', '--remote-debugging-port=0'];
  const app = spawn(join(built, 'backscroll-app'), args, {
    env: user.env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(app, 'exit');
  let log = '';
  app.stderr.on('data', (text) => {
    log += text;
  });
  await expect.poll(() => log, { timeout: 60_000 }).toMatch(/ws:\S+\n/);
  const browser = await chromium.connectOverCDP(String(log.match(/ws:\S+/)));
  const [context] = browser.contexts();
  const mainPage = () => context.pages().find((page) => /index\.html(?!#quick-ask)/.test(page.url()));
  await expect.poll(mainPage, { timeout: 60_000 }).toBeDefined();
  const page = mainPage();
  await page.getByRole('textbox', { name: 'Message' }).waitFor();
  return {
    page,
    async [Symbol.asyncDispose]() {
      app.kill();
      await exited;
    },
  };
}

test('the packaged app imports, searches, continues a chat, and runs a model of its own', async ({
  user,
  model,
}) => {
  const texts = ['Quinces?', 'They want a sheltered wall.', 'Plums?', 'Anywhere.'];
  const exported = await zipOf({ 'conversations.json': [chatgptConversation('a', 'Fruit trees', texts)] });
  model.onMessage('And pears?', { content: 'Pears are hardier.' });
  await using app = await launch(user);
  const { page } = app;

  await dropFiles(page, [user.write('export.zip', exported)]);
  await expect(page.getByRole('region', { name: 'Import' })).toContainText('1 chat added');
  await page.keyboard.press('Control+k');
  await page.keyboard.type('sheltered wal');
  await expect(page.getByRole('option').locator('mark')).toHaveText(['sheltered wall']);
  await page.keyboard.press('Enter');
  await expect(transcript(page).getByText(texts[1])).toBeInViewport();
  await slider(page).press('End');
  await slider(page).press('ArrowLeft');
  await expect(page.getByText('Next prompt uses 2 of 4 messages')).toBeVisible();
  await ask(page, 'And pears?', 'Pears are hardier.');
  expect(textsSent(model, 'And pears?')).toEqual(['Plums?', 'Anywhere.', 'And pears?']);

  run(user, join(built, 'backscroll'), [
    '--no-sandbox',
    '--chat',
    'Local',
    '-m',
    writeScriptedModel(user.folder),
  ]);
  await expect(page.getByRole('button', { name: 'Model: scripted' })).toBeVisible();
  await ask(page, 'Hello', GREETING);
});

test('the command works through a link, as a deb installs it', async ({ user }) => {
  const link = join(user.folder, 'link');
  symlinkSync(join(built, 'backscroll'), link);
  importsAndSearches(user, link);
  await opensTheWindow(user, link, '--no-sandbox');
  run(user, link, ['capture', 'enable', 'claude-code']);
  await servesOtherAgents(user);
});

test('nothing that is written down names the place where an AppImage is mounted', async ({ user }) => {
  // Does what an AppImage's runtime does: its contents are somewhere new, and only while it runs.
  const image = user.write(
    'My apps/Backscroll.AppImage',
    `#!/bin/sh
export APPIMAGE="$0" APPDIR=$(mktemp -d '${built}-mount-XXXXXX')
trap 'rm -rf "$APPDIR"' EXIT
cp -al '${built}/.' "$APPDIR"
"$APPDIR/backscroll" --no-sandbox "$@"`,
  );
  chmodSync(image, 0o755);
  importsAndSearches(user, image);
  run(user, image, ['capture', 'enable', 'claude-code']);
  await servesOtherAgents(user);
  expect(readFileSync(join(user.home, 'state/bin/backscroll'), 'utf8')).toContain(`exec '${image}' "$@"`);

  Object.assign(user.env, { APPIMAGE: image, APPDIR: built });
  await using app = await launch(user);
  await app.page.keyboard.press('Control+,');
  await app.page.getByRole('tab', { name: 'General' }).click();
  await app.page.getByLabel('Start at login').click();
  await expect(app.page.getByLabel('Start at login')).toBeChecked();
  const [entry] = user.filesUnder(join(user.folder, '.config/autostart'));
  expect(readFileSync(entry, 'utf8')).toContain(`"${image}" "--no-sandbox" "--disable-gpu" "--background"`);
  // The command accepts those flags, and hands them to the running app.
  run(user, image, ['--no-sandbox', '--disable-gpu', '--background']);
  await expect
    .poll(() => readdirSync(join(built, '..')).join(), { timeout: 60_000 })
    .not.toContain('-mount-');
});

test('another AppImage’s variables are not taken for ours', ({ user }) => {
  Object.assign(user.env, { APPIMAGE: '/editor.AppImage', APPDIR: '/tmp/.mount_editor' });
  run(user, join(built, 'backscroll'), ['capture', 'enable', 'claude-code']);
  expect(readFileSync(join(user.home, 'state/bin/backscroll'), 'utf8')).toContain('backscroll-app');
});

test('the fuses are set, and the only engines are this processor’s, without CUDA', async () => {
  const [off, on] = [...Buffer.from('01')];
  expect(await getCurrentFuseWire(join(built, 'backscroll-app'))).toMatchObject({
    [FuseV1Options.RunAsNode]: on,
    [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: off,
    [FuseV1Options.EnableNodeCliInspectArguments]: off,
    [FuseV1Options.EnableCookieEncryption]: on,
    [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: on,
    [FuseV1Options.OnlyLoadAppFromAsar]: on,
    [FuseV1Options.GrantFileProtocolExtraPrivileges]: off,
  });
  const engines = readdirSync(join(built, 'resources/app.asar.unpacked/node_modules/@node-llama-cpp'));
  expect(engines.filter((name) => !name.endsWith('-vulkan'))).toEqual([`linux-${process.arch}`]);
});
