// A passage's messages as the index stores them: compressed, which keeps the index smaller than the library.

import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { attempt, sumBy } from 'es-toolkit';
import { errorMessage } from '#shared/base/errors';
import type { ShownMessage } from '#shared/chat-view';
import { damagedError } from '../../system/sqlite';

const QUICKLY = { params: { [constants.ZSTD_c_compressionLevel]: 1 } };

/** A line of JSON in which each `content` is a length in bytes, and then the texts, which need no escaping. */
export function bodyOf(messages: ShownMessage[]): Uint8Array {
  const sized = messages.map((message) => ({ ...message, content: Buffer.byteLength(message.content) }));
  // In one order, whether a message was just made or read from its file, so that the same ones give the same bytes.
  const head = `${JSON.stringify(sized.map((each) => Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1)))))}\n`;
  const bytes = Buffer.allocUnsafe(Buffer.byteLength(head) + sumBy(sized, ({ content }) => content));
  let end = bytes.write(head);
  for (const { content } of messages) end += bytes.write(content, end);
  // A copy, or all of the larger buffer that it lies in would be sent to another thread with it.
  return new Uint8Array(zstdCompressSync(bytes, QUICKLY));
}

export function messagesIn(body: Uint8Array): ShownMessage[] {
  const [cause, bytes] = attempt(() => zstdDecompressSync(body));
  if (!bytes) throw damagedError(`The index holds text that cannot be read. ${errorMessage(cause)}`);
  let end = bytes.indexOf('\n') + 1;
  const messages = JSON.parse(bytes.toString('utf8', 0, end));
  for (const message of messages) {
    const start = end;
    end += message.content;
    message.content = bytes.toString('utf8', start, end);
  }
  return messages;
}
