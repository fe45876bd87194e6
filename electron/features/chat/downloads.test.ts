import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { fetchFile, fetchImage } from './downloads';

async function fetchFrom(status, type, body, get = fetchImage, path = '') {
  const server = createServer((_request, response) =>
    response.writeHead(status, { 'content-type': type }).end(body),
  );
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return get(`http://127.0.0.1:${server.address().port}/${path}`, fetch);
}

test('a picture comes back as a data address', async () => {
  expect(await fetchFrom(200, 'image/svg+xml; charset=utf-8', 'abc')).toBe('data:image/svg+xml;base64,YWJj');
});

test.each([
  ['text/plain; charset=ISO-8859-1', 'caf\xe9'],
  ['text/html', '<meta charset="windows-1252">caf\xe9'],
])('a file is named from its address, and %s becomes UTF-8', async (type, text) => {
  const { name, bytes } = await fetchFrom(200, type, Buffer.from(text, 'latin1'), fetchFile, 'a/b%20c?d');
  expect([name, Buffer.from(bytes).toString()]).toEqual(['b c', text]);
});

test('anything else is refused with the reason', async () => {
  await expect(fetchFrom(404, 'image/png', '')).rejects.toThrow('answered 404');
  await expect(fetchFrom(200, 'text/html', '<p>')).rejects.toThrow('not a picture');
  await expect(fetchFrom(200, 'image/png', Buffer.alloc(21 * 2 ** 20))).rejects.toThrow('over 20 MB');
});
