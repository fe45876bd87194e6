import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pathToFileURL } from 'node:url';
import { expectAccessible } from './support/accessibility';
import { button, composer, openFromList, send } from './support/actions';
import { expect, test } from './support/fixtures';

/** Notes whatever reaches it, by TCP or by UDP. */
async function listener() {
  const heard: string[] = [];
  const web = createServer((_request, response) =>
    response.setHeader('content-type', 'text/html').end('<nav>Menu</nav><h1>Hide glue</h1>'),
  ).on('connection', () => heard.push('TCP'));
  await once(web.listen(0, '127.0.0.1').unref(), 'listening');
  const udp = createSocket('udp4').on('message', () => heard.push('UDP'));
  await once(udp.bind(0, '127.0.0.1').unref(), 'listening');
  return { heard, host: `127.0.0.1:${(web.address() as AddressInfo).port}`, udpPort: udp.address().port };
}

test('a page runs beside the chat with no network, files or bridge, and saves as a file', async ({
  user,
}) => {
  const { heard, host, udpPort } = await listener();
  const file = user.write('own.txt', 'mine');
  const html = `<h1>Tip</h1><img src="http://${host}/"><iframe src="http://${host}/"></iframe>
<link rel="preconnect" href="http://${host}"><link rel="stylesheet" href="http://${host}/">
<script>
  localStorage.tip = 15;
  open('http://${host}/');
  const tried = ['http://${host}/', '${pathToFileURL(file)}', 'app://backscroll/index.html'].map((url) => fetch(url));
  tried.push(new Promise((done, fail) => Object.assign(new WebSocket('ws://${host}'), { onopen: done, onerror: fail })));
  const urls = ['stun:127.0.0.1:${udpPort}', 'turn:${host}?transport=tcp'];
  const peer = new RTCPeerConnection({ iceServers: [{ urls, username: 'a', credential: 'b' }] });
  const gathered = new Promise((done) => (peer.onicecandidate = ({ candidate }) => candidate ?? done()));
  peer.createDataChannel('a');
  peer.setLocalDescription();
  Promise.allSettled([...tried, gathered]).then((results) => {
    location = 'http://${host}/';
    const reached = results.slice(0, -1).filter(({ status }) => status === 'fulfilled').length;
    document.title = [localStorage.tip, reached, typeof backscroll, typeof require, top === self].join();
  });
</script>`;
  await user.haveChat('Tips', ['A calculator?', `\`\`\`html\n${html}\n\`\`\``]);
  const { app, page } = await user.launch();
  const previews = () =>
    app.evaluate(({ webContents }) =>
      webContents
        .getAllWebContents()
        .flatMap((each) => (each.getType() === 'webview' ? each.getTitle() : [])),
    );
  await openFromList(page, 'Tips');
  await button(page, 'Preview').click();
  await expect.poll(previews).toEqual(['15,0,undefined,undefined,true']);
  await expect(page.getByRole('region', { name: 'Preview' })).toBeFocused();
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await expect(button(page, 'Preview')).toBeFocused();
  await expect.poll(previews).toEqual([]);
  expect(heard).toEqual([]);

  await app.evaluate(({ session }, path) => {
    session.defaultSession.once('will-download', (_event, item) =>
      item.setSavePath(`${path}.${item.getFilename()}`),
    );
  }, file);
  await button(page, 'Save as a file…').click();
  await expect(() => expect(readFileSync(`${file}.code.html`, 'utf8')).toBe(`${html}\n`)).toPass();
});

test('an address in a prompt is fetched only on a click, and goes as text', async ({ user, model }) => {
  const { heard, host } = await listener();
  model.onMessage('Sum up', { content: 'It is about glue.' });
  const { page } = await user.launch();
  await composer(page).fill(`Sum up (http://${host}/glue).`);
  const offer = button(page, `Attach the page from ${host}`);
  await expect(offer).toBeVisible();
  await expectAccessible(page);
  expect(heard).toEqual([]);
  await offer.click();
  await expect(page.getByRole('list', { name: 'Attachments' })).toHaveText(/^glue\.md≈\d+ tokens$/);
  await send(page, 'Sum up');
  await expect(page.getByText('It is about glue.')).toBeVisible();
  expect(JSON.stringify(model.getRequests())).toContain(`From http://${host}/glue\\n\\n# Hide glue`);
});
