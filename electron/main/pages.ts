import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { protocol, type WebFrameMain } from 'electron';

const ORIGIN = 'app://backscroll';
/** Set by `npm run dev`. */
const developmentServer = import.meta.env.DEV ? process.env.ELECTRON_RENDERER_URL : undefined;

export const PAGE_URL = `${developmentServer ?? ORIGIN}/index.html`;

// Inline styles are how React positions things; nothing can be loaded from anywhere else.
const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self' data:",
  "img-src 'self' data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

export function isOurPage(frame: WebFrameMain | null): boolean {
  return frame?.parent === null && frame.url.split('#')[0] === PAGE_URL;
}

/** Must run before the app is ready. */
export function declareScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'app', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Serves the built pages, and under `/image/` the pictures in chats. */
export function servePages(image: (path: string[]) => Promise<Uint8Array | undefined>): void {
  const folder = join(import.meta.dirname, '../renderer');
  protocol.handle('app', async (request) => {
    // A URL's path has no `..` left in it, and is not decoded here.
    const { pathname } = new URL(request.url);
    const [, area, ...rest] = pathname.split('/');
    const body = await (area === 'image' ? image(rest) : readFile(join(folder, pathname))).catch(
      () => undefined,
    );
    if (!body) return new Response(null, { status: 404 });
    // Whatever a picture's name claims, it must never be run as a script or a page.
    const type =
      area === 'image' ? 'image/png' : (MEDIA_TYPES[extname(pathname)] ?? 'application/octet-stream');
    return new Response(body as BodyInit, {
      headers: { 'content-type': type, 'content-security-policy': CONTENT_POLICY },
    });
  });
}
