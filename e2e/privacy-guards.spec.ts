import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { answerTo, call } from './faults/support';
import { chatList, transcript } from './support/actions';
import { expect, test } from './support/fixtures';

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test('a chat’s text stays text, a page can reach nothing, and a key follows no redirect', async ({
  user,
}) => {
  const reached: unknown[] = [];
  const elsewhere = await serve(({ url }, response) => response.end(String(reached.push(url))));
  const markup = `<img data-planted src="${elsewhere}/img" onerror="document.title='ran'">`;
  const content = [
    `${markup}<script data-planted>document.title='ran'</script>`,
    `[script](javascript:document.title='ran') [file](file:///nothing) ![picture](${elsewhere}/picture)`,
    `$$\\href{javascript:1}{a}$$ $$\\includegraphics{${elsewhere}/maths}$$ $$\\htmlData{planted=1}{b}$$ $$x^2$$`,
    `\`\`\`mermaid\n%%{init: {"securityLevel": "loose"}}%%\nflowchart LR\nA["<img src='${elsewhere}/label'>"] --> B\nclick B "javascript:1"\n\`\`\``,
    `\`\`\`mermaid\nflowchart LR\nA@{ img: "${elsewhere}/node" } --> B\n\`\`\``,
  ].join('\n\n');
  const title = `../../${markup}`;
  const history = [
    {
      role: 'user',
      content: markup,
      attachments: [{ name: markup, media_type: 'text/plain', text: markup }],
    },
    { role: 'assistant', content: '', tool_calls: [{ id: 'c', name: markup, arguments: markup }] },
    { role: 'tool', content: markup, tool_call_id: 'c' },
    {
      role: 'assistant',
      content,
      model: markup,
      reasoning: markup,
      sources: [{ url: 'javascript:1', title: markup }],
    },
  ];
  const id = '1a2b3c4d5e6f7a8b';
  await user.json(
    'import',
    user.write('chat.json', {
      format: 1,
      id,
      title,
      agent: markup,
      project: markup,
      tags: [markup],
      history,
    }),
  );
  await user.json('export', '--format', 'html', '--out', 'out/inner');
  const exported = user.filesUnder(join(user.folder, 'out'));
  expect(exported).toEqual([expect.stringMatching(/inner.[^/\\]+\.html$/)]);

  const { app, page } = await user.launch('--session', id);
  await expect(chatList(page)).toContainText(title);
  await expect(transcript(page).locator('.katex')).not.toHaveCount(0);
  await expect(
    transcript(page).getByRole('img', { name: 'Diagram' }).or(page.getByText('could not be drawn')),
  ).toHaveCount(2);
  const liveMarkup = (html?: string) => {
    const root = html ? new DOMParser().parseFromString(html, 'text/html') : document;
    const selector =
      '[data-planted], [onerror], body script, [href^="javascript" i]:not([href*="React has blocked"]), [href^="file"], [src^="http"]';
    return [...root.querySelectorAll(`:is(${selector}):not([type=module])`)].map(
      ({ outerHTML }) => outerHTML,
    );
  };
  expect(await page.evaluate(liveMarkup)).toEqual([]);
  expect(await page.evaluate(liveMarkup, readFileSync(exported[0], 'utf8'))).toEqual([]);

  const settings = await app.evaluate(({ BrowserWindow, shell }) => {
    globalThis.opened = [];
    shell.openExternal = async (url) => void globalThis.opened.push(url);
    return BrowserWindow.getAllWindows().map(({ webContents }) => webContents.getLastWebPreferences());
  });
  for (const each of settings)
    expect(each).toMatchObject({
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      webSecurity: true,
    });
  // Previews need the tag, and it shows nothing else.
  const isRefused = app.evaluate(
    ({ BrowserWindow }) =>
      new Promise((resolve) => {
        for (const { webContents } of BrowserWindow.getAllWindows())
          webContents.once('will-attach-webview', (event) => resolve(event.defaultPrevented));
      }),
  );
  await page.evaluate(
    (src) => document.body.append(Object.assign(document.createElement('webview'), { src })),
    `${elsewhere}/view`,
  );
  expect(await isRefused).toBe(true);
  const links = [`${elsewhere}/link`, 'mailto:someone@example.test'];
  expect(
    await page.evaluate(
      async ([elsewhere, ...links]) => {
        const outcome = (promise: Promise<unknown>) =>
          promise.then(
            () => 'allowed',
            () => 'refused',
          );
        document.body.append(
          Object.assign(document.createElement('script'), { text: 'document.title = "ran"' }),
        );
        for (const url of ['file:///nothing', 'app://backscroll/', 'other-app://a', ...links]) open(url);
        return {
          node: [typeof require, typeof process],
          fetch: await outcome(fetch(elsewhere, { mode: 'no-cors' })),
          image: await outcome(Object.assign(new Image(), { src: elsewhere }).decode()),
          clipboard: await outcome(navigator.clipboard.readText()),
          notifications: await Notification.requestPermission(),
        };
      },
      [elsewhere, ...links],
    ),
  ).toEqual({
    node: ['undefined', 'undefined'],
    fetch: 'refused',
    image: 'refused',
    clipboard: 'refused',
    notifications: 'denied',
  });
  expect(await app.evaluate(() => globalThis.opened)).toEqual(links);
  expect(await page.title()).not.toBe('ran');

  expect(await answerTo(page, 'constructor')).toEqual({ error: 'That request is not allowed.' });
  expect(await answerTo(page, 'trash.add', { ids: ['../library'] })).toHaveProperty('error');
  expect(await answerTo(page, 'memory.read', { path: 'memory/../../notes.md' })).toHaveProperty('error');

  const baseUrl = await serve((_request, response) =>
    response.writeHead(307, { location: `${elsewhere}/key` }).end(),
  );
  const provider = { id: 'moved', name: 'Moved', kind: 'anthropic', baseUrl };
  await expect(call(page, 'providers.test', { provider, key: 'planted' })).rejects.toThrow(
    'points to another address',
  );

  const isStopped = app.evaluate(({ BrowserWindow }, elsewhere) => {
    const { webContents } = BrowserWindow.getAllWindows().find((each) => each.isVisible());
    void webContents.executeJavaScript(`location.href = "${elsewhere}/page"`);
    return new Promise((resolve) =>
      webContents.once('will-navigate', (event) => resolve(event.defaultPrevented)),
    );
  }, elsewhere);
  expect(await isStopped).toBe(true);
  expect(reached).toEqual([]);
});
