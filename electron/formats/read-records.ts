import { ERROR_WORDS } from '#shared/base/error-words';
import { coded, errorMessage } from '#shared/base/errors';
import { asRecord, asText, type Loose } from '#shared/base/json';
import { plural } from '#shared/base/text';
import type { Problem } from '#shared/import-report';
import { bareMessages, LIST_AGENTS } from './apps/message-lists';
import { hasJsonLines, jsonLines } from './json/lines';
import { isTurn, type JsonRecord, jsonRecords } from './json/records';
import { PART_READERS, RECORD_READERS } from './readers';
import { isUnrecognised } from './reading/limits';
import type { Found, Misread, PartReader, Source } from './reading/reader';
import { hasLostCharacters, textOf } from './reading/text-stream';
import { speakersWithWords, unreadError, unreadSourceOf } from './unread';
import { takeoutJson } from './web/takeout';

/** After so many records that are not conversations, and none that is, the rest is not read. */
const MOST_UNKNOWN_RECORDS = 10_000;
const MOST_PROBLEMS = 1000;
const CHAT_KEYS = /"(mapping|chat_messages|chunkedPrompt|conversations?|conversationId|history|role)"\s*:/;

export function isJsonLines({ head, path }: Source): boolean {
  const isNamedSo = /\.(jsonl|ndjson)$/i.test(path);
  if (isNamedSo && head.length > 10_000 && /^\s*\{[^\n]*$/.test(head)) return true;
  return (isNamedSo || /^[\s\0]*(\{|\[\s*\{)/.test(head)) && hasJsonLines(head);
}

export function isJson({ head, path }: Source): boolean {
  return /^[\s[]*\{\s*["}]|^\s*\[\s*\]\s*$/.test(head) || (/\.json\w?$/i.test(path) && /^\s*[[{]/.test(head));
}

interface Parts {
  reader: PartReader;
  list: number;
  records: Loose[];
}

/** The conversations in a JSON or JSONL file: each a record, or made of many. */
export async function* readRecords(source: Source): AsyncGenerator<Found> {
  // Held back until the file proves to hold conversations; otherwise it is one unrecognised file.
  const damaged: Problem[] = [];
  const strangers: Problem[] = [];
  const strayTurns: Problem[] = [];
  let unlisted = 0;
  const hold = (problems: Problem[], problem: Problem): number =>
    problems.length < MOST_PROBLEMS ? problems.push(problem) : unlisted++;
  let parts: Parts | undefined;
  let isRecognised = false;
  let isRefused = false;
  const strangeSpeakers = new Set<string>();
  let hasInvalidBytes = false;
  const text = textOf(source, () => {
    hasInvalidBytes = true;
  });

  // A message by itself may be a piece of a damaged conversation, unless the file is made of such.
  const firstPart = /^\s*\[\s*\{\s*"(role|from)"/.test(source.head) ? bareMessages : takeoutJson;
  const isWhole = (value: unknown): boolean =>
    [...RECORD_READERS, parts?.reader ?? firstPart].some((each) => each.recognises(asRecord(value)));

  for await (const { place, ...entry } of entriesOf(source, text, isWhole)) {
    if (!isRecognised && unlisted > MOST_UNKNOWN_RECORDS) break;
    if ('problem' in entry) {
      hold(damaged, { source: place, reason: entry.problem });
      continue;
    }
    const record = asRecord(entry.value);
    const title = asText(record.title) ?? asText(record.name);
    const label = title ? `${place} ("${title}")` : place;
    if (hasInvalidBytes && hasLostCharacters(record)) {
      hold(damaged, { source: label, reason: ERROR_WORDS.notUnicode });
      continue;
    }
    const unread = unreadSourceOf(record);
    if (unread) {
      if (!isRefused) yield misreadJson(source);
      isRefused = true;
      // Messages on their own are pieces of the file's one conversation.
      if (!isRecognised || parts) throw unreadError(unread);
      yield { source: label, reason: unreadError(unread).message };
      continue;
    }
    const reader = RECORD_READERS.find((each) => each.recognises(record));
    const partReader = reader ? undefined : PART_READERS.find((each) => each.recognises(record));
    isRecognised ||= Boolean(reader ?? partReader);
    if (!isRecognised) speakersWithWords(record, strangeSpeakers);
    if (reader) {
      try {
        yield unlessMisread(await reader.read(record, source), record, label);
      } catch (error) {
        if (isUnrecognised(error)) throw error;
        yield { source: label, reason: errorMessage(error) };
      }
    } else if (!partReader && isTurn(record)) {
      hold(strayTurns, { source: label, reason: 'It is a message with no text, or with an unknown role.' });
    } else if (!partReader) {
      hold(strangers, { source: label, reason: 'It has no messages in a form that Backscroll knows.' });
    } else if (parts?.reader === partReader && parts.list === entry.list) {
      parts.records.push(record);
    } else {
      if (parts) yield* readParts(parts, source);
      parts = { reader: partReader, list: entry.list, records: [record] };
    }
  }
  if (!isRecognised && strangeSpeakers.size === 2 && damaged.length === 0) throw unreadError();
  // Folders are full of JSON with comments and the like, which is no failure of the import.
  if (!isRecognised && !(damaged.length > 0 && (source.isChosen || CHAT_KEYS.test(source.head))))
    throw coded('unrecognisedJson');
  yield* damaged;
  if (isRecognised) yield* strayTurns;
  // Among a log's entries, kinds that we do not know are expected.
  if (parts) return yield* readParts(parts, source);
  if (isRecognised) yield* strangers;
  if (unlisted > 0)
    yield { source: source.path, reason: `${plural(unlisted, 'more record')} could not be read.` };
}

async function* readParts({ reader, records }: Parts, source: Source): AsyncGenerator<Found> {
  if (reader !== bareMessages) return yield* reader.read(records, source);
  let count = 0;
  for await (const found of reader.read(records, source)) {
    // One list used to be one chat.
    if (++count === 2) yield misreadJson(source);
    yield unlessMisread(found, records, source.path);
  }
}

export function misreadJson(source: Source): Misread {
  return {
    takenFor: LIST_AGENTS,
    async *texts() {
      for await (const entry of entriesOf(source, textOf(source), () => true))
        if ('value' in entry) yield* stringsIn(entry.value);
    },
  };
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(stringsIn) : [];
}

/** A chat that comes out empty, though the user spoke in it, only looked like its reader's format. */
function unlessMisread(found: Found, original: unknown, place: string): Found {
  const isBlank =
    'chat' in found && found.chat.messages.every(({ content, attachments }) => !content && !attachments);
  const isMisread = isBlank && speakersWithWords(original).has('user');
  return isMisread ? { source: place, reason: unreadError().message } : found;
}

async function* entriesOf(
  source: Source,
  text: AsyncIterable<string>,
  isWhole: (value: unknown) => boolean,
): AsyncGenerator<JsonRecord & { place: string }> {
  if (isJsonLines(source)) {
    for await (const { number, record, list } of jsonLines(finished(text))) {
      const place = `${source.path}, line ${number + 1}`;
      if (record) yield { place, value: record, list: -1 };
      else if (list) yield* list.map((value) => ({ place, value, list: number }));
      else yield { place, problem: 'It is not valid JSON.' };
    }
    return;
  }
  let number = 0;
  for await (const entry of jsonRecords(text, isWhole)) {
    const isFirstDamaged = ++number === 1 && 'problem' in entry;
    const noun = 'value' in entry && isTurn(entry.value) ? 'message' : 'conversation';
    yield { ...entry, place: isFirstDamaged ? source.path : `${source.path}, ${noun} ${number}` };
  }
}

/** Nothing is still writing an export, so a last line that is cut off is damage. */
async function* finished(text: AsyncIterable<string>): AsyncGenerator<string> {
  yield* text;
  yield '\n';
}
