import { closeSync, openSync, readdirSync, readFileSync, rmSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { ask, chatList, composer, openFromList } from '../support/actions';
import { expect, test } from '../support/fixtures';
import { call, useProbe } from './support';

/** All but the first page, so that the file still opens. */
function scribbleOn(path: string) {
  const file = openSync(path, 'r+');
  const size = readFileSync(path).readUInt16BE(16);
  writeSync(file, Buffer.alloc(statSync(path).size - size, 'x'), 0, undefined, size);
  closeSync(file);
}

test('a damaged index, damaged settings, crashed threads and a crashed page all mend themselves', async ({
  user,
  model,
}) => {
  model.onMessage(/./, { content: 'Noted.' });
  const id = await user.haveChat('Herbs', ['Basil?', 'Full sun.']);
  const index = join(user.home, 'cache/index.sqlite');
  expect(readFileSync(index).includes('Herbs')).toBe(true);
  scribbleOn(index);
  expect(await user.json('search', 'basil')).toMatchObject([{ id }]);

  user.write('backscroll/config/settings.json', '{"theme": "dark",');
  useProbe(user);
  const { app, page } = await user.launch();
  await expect(page.getByText('Your settings could not be read').first()).toBeVisible();
  const config = join(user.home, 'config');
  const setAside = () =>
    readdirSync(config).flatMap((name) =>
      /damaged/.test(name) ? readFileSync(join(config, name), 'utf8') : [],
    );
  expect(setAside()).toEqual(['{"theme": "dark",']);
  await call(page, 'settings.set', { theme: 'light' });
  user.write('backscroll/config/settings.json', '[]');
  await call(page, 'settings.set', { enterSends: true });
  expect(setAside()).toHaveLength(2);
  expect(await call(page, 'settings.get')).toMatchObject({ theme: 'light' });
  user.write('backscroll/config/settings.json', '\ufeff{"theme": "dark"}');
  await call(page, 'settings.set', { enterSends: true });
  expect(await call(page, 'settings.get')).toMatchObject({ theme: 'dark' });

  await openFromList(page, 'Herbs');
  rmSync(join(user.home, 'cache'), { recursive: true });
  await expect.poll(() => statSync(index, { throwIfNoEntry: false })).toBeDefined();
  await ask(page, 'After the index went', 'Noted.');

  await app.evaluate(() => new BroadcastChannel('crash').postMessage(''));
  await expect.poll(() => user.filesHolding('The writer thread crashed')).toHaveLength(1);
  user.write('backscroll/library/chats/new.json', {
    title: 'By hand',
    history: [{ role: 'user', content: 'Hi' }],
  });
  await expect(chatList(page)).toContainText('By hand');
  await ask(page, 'After the threads went', 'Noted.');
  // The calls that were under way failed with their threads.
  user.pageErrors.length = 0;

  await composer(page).fill('Half a thought');
  await expect.poll(() => user.filesHolding('Half a thought')).toHaveLength(1);
  const inWindow = (script: string) =>
    app.evaluate(({ BrowserWindow }, script) => {
      const { webContents } = BrowserWindow.getAllWindows().find((each) => each.isVisible());
      if (script)
        return !webContents.isCrashed() && !webContents.isLoading() && webContents.executeJavaScript(script);
      process.kill(webContents.getOSProcessId(), 'SIGKILL');
      return new Promise<void>((resolve) => webContents.once('did-finish-load', () => resolve()));
    }, script);
  await inWindow('');
  // Playwright cannot drive a page that has crashed.
  await expect.poll(() => inWindow('document.body.innerText')).toContain('Herbs');
  await inWindow(
    '[...document.querySelectorAll("nav button")].find((row) => /Herbs/.test(row.innerText)).click()',
  );
  await expect.poll(() => inWindow('document.body.innerText')).toContain('After the threads went');
  await expect.poll(() => inWindow('document.querySelector("textarea").value')).toBe('Half a thought');
});
