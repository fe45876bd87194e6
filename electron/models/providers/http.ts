import type { z } from 'zod';
import { coded } from '#shared/base/errors';
import type { Connection } from '../protocol/connection';

const TIMEOUT_MS = 15_000;

/** Turns a refusal into an error like those that the SDK's own providers throw. */
export async function accepted(response: Response): Promise<Response> {
  if (response.ok) return response;
  throw Object.assign(coded('httpStatus', { status: response.status }), {
    statusCode: response.status,
    responseHeaders: Object.fromEntries(response.headers),
    responseBody: await response.text(),
  });
}

export function bearer({ key }: Connection): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

/** `path` is relative to the provider's address. */
export async function fetchJson<Shape extends z.ZodType>(
  connection: Connection,
  path: string,
  shape: Shape,
  init: RequestInit = { headers: bearer(connection) },
): Promise<z.output<Shape>> {
  const url = new URL(path, `${connection.provider.baseUrl.replace(/\/+$/, '')}/`);
  const response = await accepted(
    await connection.fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) }),
  );
  const parsed = shape.safeParse(await response.json().catch(() => undefined));
  if (!parsed.success) throw coded('notModelList');
  return parsed.data;
}

/** Stops at a cursor that comes twice, for some servers ignore it and send the first page for ever. */
export async function allPages<Item>(
  fetchPage: (cursor?: string) => Promise<{ items: Item[]; next?: string }>,
): Promise<Item[]> {
  const pages = new Map<string | undefined, Item[]>();
  for (let cursor: string | undefined; !pages.has(cursor); ) {
    const { items, next } = await fetchPage(cursor);
    pages.set(cursor, items);
    cursor = next || undefined;
  }
  return [...pages.values()].flat();
}
