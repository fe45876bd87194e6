import type { Problem } from '#shared/import-report';
import { isRecord } from '#shared/json';
import { errorMessage } from '#shared/text';
import { decompressed } from './compressed';
import { type JsonRecord, jsonRecords } from './json-records';
import { asText } from './loose';
import type { Found, Reading, Source, SourceFile } from './reader';
import { FILE_READERS, RECORD_READERS, SUPPORTED } from './readers';
import { textOf } from './text-stream';

const HEAD_CHARACTERS = 64 * 1024;

export class UnrecognisedError extends Error {}

/** Every conversation in a file, whatever its format, and every one that could not be read. */
export async function* readSource(
  given: SourceFile,
  neighbours: SourceFile[],
  isChosen = false,
): AsyncGenerator<Found> {
  const file = decompressed(given);
  const source: Source = { ...file, head: await headOf(file), neighbours, isChosen };
  if (!source.head.trim()) throw new UnrecognisedError('The file is empty.');
  const fileReader = FILE_READERS.find((each) => each.recognises(source));
  if (fileReader) return yield* fileReader.read(source);
  if (!/^\s*[[{]/.test(source.head))
    throw new UnrecognisedError(`It is not JSON or a zip, so it is not ${SUPPORTED}.`);
  yield* readRecords(source);
}

async function headOf(file: SourceFile): Promise<string> {
  let head = '';
  for await (const chunk of textOf(file)) {
    head += chunk;
    if (head.length >= HEAD_CHARACTERS) break;
  }
  return head;
}

async function* readRecords(source: Source): AsyncGenerator<Reading | Problem> {
  // Held back until the file proves to hold conversations; otherwise it is one unrecognised file.
  const strangers: Problem[] = [];
  let isRecognised = false;
  let number = 0;
  for await (const entry of unwrapped(jsonRecords(textOf(source)))) {
    number++;
    if ('problem' in entry) {
      yield {
        source: number === 1 ? source.path : `${source.path}, conversation ${number}`,
        reason: entry.problem,
      };
      isRecognised = true;
      continue;
    }
    const record = isRecord(entry.value) ? entry.value : {};
    const title = asText(record.title);
    const label = `${source.path}, conversation ${number}${title ? ` ("${title}")` : ''}`;
    const reader = RECORD_READERS.find((each) => each.recognises(record));
    if (!reader) {
      strangers.push({ source: label, reason: 'It has no messages in a form that Backscroll knows.' });
      continue;
    }
    isRecognised = true;
    try {
      yield reader.read(record, source);
    } catch (error) {
      yield { source: label, reason: errorMessage(error) };
    }
  }
  if (!isRecognised)
    throw new UnrecognisedError(`It holds no conversations: it is JSON, but not ${SUPPORTED}.`);
  yield* strangers;
}

/** Some exports put their list inside `{"conversations": […]}`. */
async function* unwrapped(records: AsyncIterable<JsonRecord>): AsyncGenerator<JsonRecord> {
  for await (const entry of records) {
    const list = 'value' in entry && isRecord(entry.value) && entry.value.conversations;
    if (Array.isArray(list)) yield* list.map((value) => ({ value }));
    else yield entry;
  }
}
