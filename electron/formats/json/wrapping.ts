import type { Source, SourceFile } from '../reading/reader';
import { textOf } from '../reading/text-stream';

const JSON_START = /^[\s[]*\{\s*"/;
const CHAT_KEYS = /"(role|from|sender|mapping|header|messages|sessionId|payload|conversations|mes)"\s*:/;
const COMMENTS = /^(\s*\/\/.*\r?\n){1,20}/;
const TITLE_LINE = /^\s*[^\s[{].{0,200}\r?\n/;
const FENCE = /^\s*```(json\w?)?\s*\n/i;
const CLOSING_FENCE = /\n```\s*$/;

/** A chat's JSON without what people put around it: a code fence, comments or a title. Otherwise nothing. */
export function withoutWrapping(source: Source): SourceFile | undefined {
  const { head, path } = source;
  const isNamedJson = /\.(jsonl?|ndjson)$/i.test(path);
  // Prose after the fence makes it a note that quotes JSON.
  const isOneBlock = isNamedJson || head.search(/\n```/) === head.search(CLOSING_FENCE);
  const opening =
    (isOneBlock && FENCE.exec(head)) || COMMENTS.exec(head) || (isNamedJson && TITLE_LINE.exec(head));
  if (!opening || !JSON_START.test(head.slice(opening[0].length)) || !CHAT_KEYS.test(head)) return undefined;

  async function* chunks(toSkip: number): AsyncGenerator<Uint8Array> {
    let held = '';
    for await (const chunk of textOf(source)) {
      if (held && chunk) yield Buffer.from(held);
      if (chunk) held = chunk.slice(toSkip);
      toSkip = Math.max(0, toSkip - chunk.length);
    }
    yield Buffer.from(held.replace(CLOSING_FENCE, '\n'));
  }
  return { ...source, open: async () => chunks(opening[0].length) };
}
