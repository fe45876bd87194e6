import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app, protocol, session, shell, type WebFrameMain } from 'electron';
import mime from 'mime/lite';

const ORIGIN = 'app://backscroll';
/** Set by `npm run dev`. */
const developmentServer = import.meta.env.DEV ? process.env.ELECTRON_RENDERER_URL : undefined;

export const PAGE_URL = `${developmentServer ?? ORIGIN}/index.html`;

/** Where a page may show a model's HTML. The session is in memory only. */
export const PREVIEW = { partition: 'preview', prefix: 'app://preview-' };

// Inline styles are how React positions things; nothing can be loaded from anywhere else.
const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self' data:",
  "img-src 'self' picture: data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

export function isOurPage(frame: WebFrameMain | null): boolean {
  return frame?.parent === null && frame.url.split('#')[0] === PAGE_URL;
}

/** Must run before the app is ready. */
export function declareSchemes(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'app', privileges: { standard: true, secure: true, codeCache: true } },
    { scheme: 'picture', privileges: { standard: true, secure: true } },
  ]);
}

export function servePages(): void {
  const folder = join(import.meta.dirname, '../renderer');
  protocol.handle('app', async ({ url }) => {
    // A URL's path has no `..` left in it, and is not decoded here.
    const path = join(folder, new URL(url).pathname);
    const body = await readFile(path).catch(() => undefined);
    const headers = { 'content-type': mime.getType(path) ?? '', 'content-security-policy': CONTENT_POLICY };
    return new Response(body, { status: body ? 200 : 404, headers });
  });
}

export function servePictures(picture: (path: string[]) => Promise<Uint8Array | undefined>): void {
  protocol.handle('picture', async ({ url }) => {
    const body = await picture(new URL(url).pathname.split('/').slice(1)).catch(() => undefined);
    // Whatever a picture's name claims, it must never be run as a script or a page.
    return new Response(body as BodyInit, {
      status: body ? 200 : 404,
      headers: { 'content-type': 'image/png' },
    });
  });
}

function openInBrowser(url: string): void {
  if (/^(https?|mailto):/i.test(url)) void shell.openExternal(url);
}

/** A page can neither leave, nor open another, nor ask for anything but to copy. */
export function lockDownPages(): void {
  app.on('web-contents-created', (_event, page) => {
    page.on('will-navigate', (event) => {
      if (event.url.split('#')[0] !== PAGE_URL) event.preventDefault();
    });
    page.on('will-attach-webview', (event, preferences, { src }) => {
      if (!src?.startsWith(PREVIEW.prefix)) event.preventDefault();
      // Whatever the page asked for is dropped.
      for (const key of Object.keys(preferences)) Reflect.deleteProperty(preferences, key);
      Object.assign(preferences, {
        partition: PREVIEW.partition,
        sandbox: true,
        disablePopups: true,
        spellcheck: false,
      });
    });
    const isPreview = page.getType() === 'webview';
    if (isPreview) page.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');
    page.setWindowOpenHandler(({ url }) => {
      if (!isPreview) openInBrowser(url);
      return { action: 'deny' };
    });
  });
  const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  session.defaultSession.setPermissionRequestHandler((_page, permission, answer) =>
    answer(isAllowed(permission)),
  );
  session.defaultSession.setPermissionCheckHandler((_page, permission) => isAllowed(permission));
}
