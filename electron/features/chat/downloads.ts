// What the user asks for from the web, by a click: with no cookies, and into no cache.

import { posix } from 'node:path';
import { attempt } from 'es-toolkit';
import filenamify from 'filenamify';
import { coded } from '#shared/base/errors';
import type { Download } from '#shared/ipc/library';

const MOST_MEGABYTES = 20;
const TIMEOUT_MS = 30_000;

type Fetch = (url: string, options: RequestInit) => Promise<Response>;

/** As a `data:` address. */
export async function fetchImage(url: string, fetch: Fetch): Promise<string> {
  const { type, bytes } = await download(url, fetch);
  const imageType = /^image\/[\w.+-]+/i.exec(type)?.[0];
  if (!imageType) throw coded('pictureNotOne');
  return `data:${imageType};base64,${bytes.toString('base64')}`;
}

/** As a file to attach. Text comes back in UTF-8, whatever it was sent in. */
export async function fetchFile(url: string, fetch: Fetch): Promise<Download> {
  const { type, bytes } = await download(url, fetch);
  const { hostname, pathname } = new URL(url);
  const last = posix.basename(pathname);
  const name = filenamify(attempt(() => decodeURIComponent(last))[1] || last || hostname);
  const declared = /^text\/html/.test(type) ? `${type} ${bytes.toString('latin1', 0, 1024)}` : type;
  const charset = /^text\/.*?charset=["']?([\w-]+)/is.exec(declared)?.[1];
  const text = charset && attempt(() => new TextDecoder(charset).decode(bytes))[1];
  return { name, type, bytes: new Uint8Array(text ? Buffer.from(text) : bytes) };
}

async function download(url: string, fetch: Fetch): Promise<{ type: string; bytes: Buffer }> {
  const done = new AbortController();
  const signal = AbortSignal.any([done.signal, AbortSignal.timeout(TIMEOUT_MS)]);
  try {
    const response = await fetch(url, { credentials: 'omit', cache: 'no-store', signal }).catch(() => {
      throw coded('addressUnreachable');
    });
    if (!response.ok) throw coded('addressRefused', { status: response.status });

    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > MOST_MEGABYTES * 2 ** 20) throw coded('downloadTooLarge', { limit: MOST_MEGABYTES });
      chunks.push(chunk);
    }
    return { type: response.headers.get('content-type')?.toLowerCase() ?? '', bytes: Buffer.concat(chunks) };
  } finally {
    done.abort();
  }
}
