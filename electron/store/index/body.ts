import { sumBy } from 'es-toolkit';
import { fromJson, type Json, toJson } from '#shared/base/json';
import type { ShownMessage } from '#shared/chat-view';

/**
 * A passage's messages as the index stores them. Their text is kept out of the JSON, as plain UTF-8, which
 * saves escaping and parsing it, and crosses to SQLite and other threads as it is.
 */
export interface Body {
  /** Each `content` is where that message's text ends. */
  json: Json<(Omit<ShownMessage, 'content'> & { content: number })[]>;
  text: Uint8Array;
}

export function bodyOf(messages: ShownMessage[]): Body {
  // Not from Node's pool, all of which would be sent to another thread with it.
  const text = Buffer.allocUnsafeSlow(sumBy(messages, ({ content }) => Buffer.byteLength(content)));
  let end = 0;
  const rest = messages.map((message) => {
    end += text.write(message.content, end);
    return { ...message, content: end };
  });
  return { json: toJson(rest), text };
}

export function messagesIn({ json, text }: Body): ShownMessage[] {
  const bytes = Buffer.from(text.buffer, text.byteOffset, text.length);
  return fromJson(json).map((message, at, all) => ({
    ...message,
    content: bytes.toString('utf8', all[at - 1]?.content ?? 0, message.content),
  }));
}
