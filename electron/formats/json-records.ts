import { errorMessage } from '#shared/text';

export const LARGEST_RECORD = 256 * 1024 * 1024;
export const DEEPEST_RECORD = 2000;

export type JsonRecord = { value: unknown } | { problem: string };

/**
 * The objects in a JSON list, or in a run of JSON values, one at a time. Streaming parsers give up at the
 * first syntax error, so this only finds where each object ends and leaves parsing it to `JSON.parse`:
 * a damaged conversation then costs only itself.
 */
export async function* jsonRecords(text: AsyncIterable<string>): AsyncGenerator<JsonRecord> {
  let pending = '';
  let depth = 0;
  let openLists = 0;
  let inString = false;
  let isEscaped = false;

  for await (const chunk of text) {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const code = chunk.charCodeAt(at);
      if (inString) {
        if (isEscaped) isEscaped = false;
        else if (code === BACKSLASH) isEscaped = true;
        else if (code === QUOTE) inString = false;
      } else if (code === QUOTE) {
        inString = true;
      } else if (depth === 0 && code !== OPEN_BRACE) {
        if (code === OPEN_BRACKET) openLists++;
        else if (code === CLOSE_BRACKET) openLists--;
      } else if (code === OPEN_BRACE) {
        if (depth++ === 0) start = at;
        if (depth > DEEPEST_RECORD) throw new Error(`It is nested more than ${DEEPEST_RECORD} levels deep.`);
      } else if (code === CLOSE_BRACE && --depth === 0) {
        yield parsed(pending + chunk.slice(start, at + 1));
        pending = '';
      }
    }
    if (depth > 0) pending += chunk.slice(start);
    if (pending.length > LARGEST_RECORD) throw new Error('One conversation in it is larger than 256 MB.');
  }
  if (depth > 0 || openLists > 0)
    yield { problem: 'The file stops partway through. Was its download cut short?' };
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

function parsed(json: string): JsonRecord {
  try {
    return { value: JSON.parse(json) };
  } catch (error) {
    return { problem: `It is not valid JSON: ${errorMessage(error)}` };
  }
}
