import { coded } from '#shared/base/errors';

const MOST_MEGABYTES = 20;
const TIMEOUT_MS = 30_000;

type Fetch = (url: string, options: RequestInit) => Promise<Response>;

/** Downloads a picture with no cookies and into no cache, and returns it as a `data:` address. */
export async function fetchImage(url: string, fetch: Fetch): Promise<string> {
  const done = new AbortController();
  const signal = AbortSignal.any([done.signal, AbortSignal.timeout(TIMEOUT_MS)]);
  try {
    const response = await fetch(url, { credentials: 'omit', cache: 'no-store', signal }).catch(() => {
      throw coded('pictureUnreachable');
    });
    if (!response.ok) throw coded('pictureRefused', { status: response.status });
    const type = /^image\/[\w.+-]+/i.exec(response.headers.get('content-type') ?? '')?.[0];
    if (!type || !response.body) throw coded('pictureNotOne');

    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body) {
      size += chunk.length;
      if (size > MOST_MEGABYTES * 2 ** 20) throw coded('pictureTooLarge', { limit: MOST_MEGABYTES });
      chunks.push(chunk);
    }
    return `data:${type};base64,${Buffer.concat(chunks).toString('base64')}`;
  } finally {
    done.abort();
  }
}
