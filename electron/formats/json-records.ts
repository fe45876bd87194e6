import { isRecord } from '#shared/json';
import { errorMessage } from '#shared/text';
import { DEEPEST_RECORD, LARGEST_RECORD, megabytes } from './limits';
import { parseJson, TooDeepError } from './parse-json';

export { LARGEST_RECORD };

/** Values with the same `list` were in the same list. */
export type JsonRecord = { value: unknown; list: number } | { problem: string };

const WRAPPER_KEY = /"conversations"\s*:\s*$/;
const KEY_ROOM = 64;

/**
 * The objects in a JSON list, in a run of JSON values, or in `{"conversations": […]}`, one at a time.
 * Streaming parsers give up at the first syntax error, so this only finds where each object ends and leaves
 * parsing it to `JSON.parse`: a damaged conversation then costs only itself.
 */
export async function* jsonRecords(text: AsyncIterable<string>): AsyncGenerator<JsonRecord> {
  let pending = '';
  let tail = '';
  let depth = 0;
  let openLists = 0;
  let list = 0;
  let inString = false;
  let isEscaped = false;
  /** Where a list that may be the wrapped one starts, within the object being read. Its first item decides. */
  let wrappedAt = -1;
  let wrapper: 'none' | 'inside' | 'after' = 'none';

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
      } else if (code === OPEN_BRACE) {
        if (depth++ === 0) start = at;
        if (depth > DEEPEST_RECORD) throw new TooDeepError();
      } else if (code === CLOSE_BRACE && depth > 0) {
        if (--depth === 0) {
          if (wrapper === 'after') wrapper = 'none';
          else yield parsed(pending + chunk.slice(start, at + 1), list);
          pending = '';
        } else if (depth === 1 && wrappedAt >= 0) {
          const first = parsed((pending + chunk.slice(start, at + 1)).slice(wrappedAt), list);
          wrappedAt = -1;
          if (isTurn(first)) continue;
          yield first;
          [wrapper, depth, openLists, pending] = ['inside', 0, 1, ''];
        }
      } else if (code === OPEN_BRACKET) {
        if (depth === 0) {
          openLists++;
          list++;
        } else if (depth === 1 && openLists === 0) {
          if (WRAPPER_KEY.test(tail.slice(at) + chunk.slice(Math.max(0, at - KEY_ROOM), at)))
            wrappedAt = pending.length + at + 1 - start;
        }
      } else if (code === CLOSE_BRACKET) {
        if (depth === 1) wrappedAt = -1;
        else if (depth === 0 && --openLists === 0 && wrapper === 'inside') [wrapper, depth] = ['after', 1];
      }
    }
    if (depth > 0 && wrapper !== 'after') pending += chunk.slice(start);
    tail = (tail + chunk.slice(-KEY_ROOM)).slice(-KEY_ROOM).padStart(KEY_ROOM);
    if (pending.length > LARGEST_RECORD)
      throw new Error(`One conversation in it is larger than ${megabytes(LARGEST_RECORD)}.`);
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

/** ShareGPT calls one chat's messages "conversations". */
function isTurn(record: JsonRecord): boolean {
  return 'value' in record && isRecord(record.value) && ('from' in record.value || 'role' in record.value);
}

function parsed(json: string, list: number): JsonRecord {
  try {
    return { value: parseJson(json.replaceAll('\0', '')), list };
  } catch (error) {
    if (error instanceof TooDeepError) return { problem: error.message };
    return { problem: `It is not valid JSON: ${errorMessage(error)}` };
  }
}
