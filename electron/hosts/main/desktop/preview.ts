// A model's HTML is nobody's to trust. It runs in a process and a session of its own, with no preload.

import { randomUUID } from 'node:crypto';
import { once as nextEvent } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { session, type WebContents } from 'electron';
import { once } from 'es-toolkit';
import { PREVIEW } from './pages';

const CONTENT_POLICY = [
  "default-src data: blob: 'unsafe-inline' 'unsafe-eval'",
  "form-action 'none'",
  'sandbox allow-scripts allow-same-origin allow-forms',
].join('; ');

/** What each window is previewing. */
const shown = new Map<WebContents, { address: string; html: string }>();
const htmlAt = (url: string): string | undefined =>
  [...shown.values()].find(({ address }) => address === url.split('#')[0])?.html;

const isolate = once(async (): Promise<void> => {
  const own = session.fromPartition(PREVIEW.partition);
  // A new session would otherwise download its spelling dictionary.
  own.setSpellCheckerLanguages([]);
  own.setPermissionRequestHandler((_page, _permission, answer) => answer(false));
  own.setPermissionCheckHandler(() => false);
  own.on('will-download', (event) => event.preventDefault());
  own.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !url.startsWith('blob:') && htmlAt(url) === undefined }),
  );
  const headers = { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': CONTENT_POLICY };
  own.protocol.handle('app', ({ url }) => new Response(htmlAt(url), { headers }));

  // WebRTC heeds neither of those, but it does use a proxy. This one hangs up.
  const deadEnd = createServer((socket) => socket.destroy()).unref();
  await nextEvent(deadEnd.listen(0, '127.0.0.1'), 'listening');
  const { port } = deadEnd.address() as AddressInfo;
  await own.setProxy({ proxyRules: `127.0.0.1:${port}`, proxyBypassRules: '<-loopback>' });
});

/** Each preview has an origin of its own, so that none can read what another stored. */
export async function previewAddress(html: string, page: WebContents): Promise<string> {
  await isolate();
  const address = `${PREVIEW.prefix}${randomUUID()}/`;
  shown.set(page, { address, html });
  page.once('did-attach-webview', (_event, guest) =>
    guest.once('destroyed', () => shown.get(page)?.address === address && shown.delete(page)),
  );
  return address;
}
