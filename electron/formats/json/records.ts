import { megabytes } from '#shared/attachment-limits';
import { coded, errorCode, errorMessage } from '#shared/base/errors';
import { isRecord } from '#shared/base/json';
import { DEEPEST_RECORD, LARGEST_RECORD } from '../reading/limits';
import { parseJson, tooDeepError } from '../reading/parse-json';

/** Values with the same `list` were in the same list. */
export type JsonRecord = { value: unknown; list: number } | { problem: string };

const WRAPPER_KEY = /"conversations"\s*:\s*$/;
const KEY_ROOM = 64;
/** A string that was never closed ends at the next object's first key. */
const OVERRUN = /[,}]\s*\{\s*"\s*$/;
const OVERRUN_ROOM = 256;
const FIRST_KEY = /^\s*\{\s*"([^"]{1,64})"\s*:/;
const UNPAIRED = 'It is not valid JSON: a quote or a bracket is missing, or there is one too many.';

/**
 * The objects in a JSON list, in a run of JSON values, or in `{"conversations": […]}`, one at a time.
 * Streaming parsers give up at the first syntax error, so this only finds where each object ends and leaves
 * parsing it to `JSON.parse`: a damaged conversation then costs only itself.
 *
 * Damage that hides where an object ends is followed by that object's own parts. So reading goes on only
 * from an object that `isWhole` accepts, and more damage is reported only in one that begins like the others.
 */
export async function* jsonRecords(
  text: AsyncIterable<string>,
  isWhole: (value: unknown) => boolean = () => false,
): AsyncGenerator<JsonRecord> {
  let pending = '';
  let tail = '';
  /** What would close each open bracket of the object being read. */
  let closers: number[] = [];
  let previous = 0;
  let openLists = 0;
  let list = 0;
  let inString = false;
  let isEscaped = false;
  let isLost = false;
  /** Where a list that may be the wrapped one starts, within the object being read. Its first item decides. */
  let wrappedAt = -1;
  let wrapper: 'none' | 'inside' | 'after' = 'none';
  let firstKey: string | undefined;

  /** Whether this text starts a record, and not a part of the damaged one before it. */
  function isOwnRecord(json: string): boolean {
    const key = FIRST_KEY.exec(json)?.[1];
    if (!isLost) firstKey = key ?? firstKey;
    return !isLost || (key !== undefined && key === firstKey);
  }

  for await (const chunk of text) {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const code = chunk.charCodeAt(at);
      if (inString) {
        if (isEscaped) isEscaped = false;
        else if (code === BACKSLASH) isEscaped = true;
        else if (code === QUOTE) inString = false;
        else at = endOfPlainText(chunk, at) - 1;
        continue;
      }
      if (code <= SPACE) continue;
      const before = previous;
      previous = code;

      if (closers.length === 0) {
        if (code === OPEN_BRACE && (!isLost || before === COMMA || before === CLOSE_BRACE)) {
          closers.push(CLOSE_BRACE);
          start = at;
        } else if (isLost) continue;
        else if (code === QUOTE) inString = true;
        else if (code === OPEN_BRACKET) [openLists, list] = [openLists + 1, list + 1];
        else if (code === CLOSE_BRACKET && --openLists === 0 && wrapper === 'inside')
          [wrapper, closers] = ['after', [CLOSE_BRACE]];
        else if ((code === COLON && before === QUOTE) || (code === CLOSE_BRACE && openLists > 0)) {
          isLost = true;
          yield { problem: UNPAIRED };
        }
      } else if (closers.length > DEEPEST_RECORD || isMisplaced(code, before, closers.at(-1))) {
        const read = pending + chunk.slice(start, at);
        if (isOwnRecord(read.slice(Math.max(0, wrappedAt))))
          yield { problem: closers.length > DEEPEST_RECORD ? tooDeepError().message : UNPAIRED };
        if (wrappedAt >= 0) [wrapper, openLists, wrappedAt] = ['inside', 1, -1];
        isLost = true;
        inString = before === QUOTE && OVERRUN.test(read.slice(-OVERRUN_ROOM));
        [pending, closers, previous] = inString ? ['{"', [CLOSE_BRACE], QUOTE] : ['', [], before];
        start = at--;
      } else if (code === QUOTE) {
        inString = true;
      } else if (code === OPEN_BRACE || code === OPEN_BRACKET) {
        if (code === OPEN_BRACKET && closers.length === 1 && openLists === 0 && !isLost)
          if (WRAPPER_KEY.test(tail.slice(at) + chunk.slice(Math.max(0, at - KEY_ROOM), at)))
            wrappedAt = pending.length + at + 1 - start;
        closers.push(code === OPEN_BRACE ? CLOSE_BRACE : CLOSE_BRACKET);
      } else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) {
        closers.pop();
        if (closers.length === 0) {
          if (wrapper === 'after') wrapper = 'none';
          else {
            const json = pending + chunk.slice(start, at + 1);
            const record = parsed(json, list);
            isLost &&= !('value' in record && isWhole(record.value));
            if (isOwnRecord(json) && (!isLost || 'problem' in record)) yield record;
          }
          pending = '';
        } else if (closers.length === 1) {
          wrappedAt = -1;
        } else if (closers.length === 2 && wrappedAt >= 0) {
          const first = parsed((pending + chunk.slice(start, at + 1)).slice(wrappedAt), list);
          wrappedAt = -1;
          if ('value' in first && isTurn(first.value)) continue; // ShareGPT calls one chat's messages "conversations".
          yield first;
          [wrapper, closers, openLists, pending] = ['inside', [], 1, ''];
        }
      }
    }
    if (closers.length > 0 && wrapper !== 'after') pending += chunk.slice(start);
    tail = (tail + chunk.slice(-KEY_ROOM)).slice(-KEY_ROOM).padStart(KEY_ROOM);
    if (pending.length > LARGEST_RECORD)
      throw coded('conversationTooLarge', { limit: megabytes(LARGEST_RECORD) });
  }
  if ((closers.length > 0 || openLists > 0) && isOwnRecord(pending))
    yield { problem: 'The file stops partway through. Was its download cut short?' };
}

const SPACE = 0x20;
const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

const PLAIN_TEXT = /[^"\\]*/y;

/** Strings are most of a file, and a pattern runs through them much faster than a loop does. */
function endOfPlainText(chunk: string, from: number): number {
  PLAIN_TEXT.lastIndex = from;
  PLAIN_TEXT.test(chunk);
  return PLAIN_TEXT.lastIndex;
}

/** As much of JSON's grammar as it takes to notice an unpaired quote or bracket soon. */
function isMisplaced(code: number, before: number, closer: number | undefined): boolean {
  if (code === CLOSE_BRACE || code === CLOSE_BRACKET) return code !== closer;
  if (before === QUOTE) return code !== COMMA && code !== COLON;
  if (before === OPEN_BRACE) return code !== QUOTE;
  return code === OPEN_BRACE && closer === CLOSE_BRACE && before !== COLON;
}

/** Whether it looks like one message, whoever said it. */
export const isTurn = (value: unknown): boolean => isRecord(value) && ('from' in value || 'role' in value);

function parsed(json: string, list: number): JsonRecord {
  try {
    return { value: parseJson(json.replaceAll('\0', '')), list };
  } catch (error) {
    if (errorCode(error) === 'tooDeep') return { problem: errorMessage(error) };
    return { problem: `It is not valid JSON: ${errorMessage(error).replace(/\s+/g, ' ')}` };
  }
}
