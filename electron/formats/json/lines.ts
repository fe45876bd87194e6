import { compact } from 'es-toolkit';
import { megabytes } from '#shared/attachment-limits';
import { coded } from '#shared/base/errors';
import type { Loose } from '#shared/base/json';
import { isRecord } from '#shared/base/json';
import { LARGEST_RECORD } from '../reading/limits';
import { parseJson } from '../reading/parse-json';

/** `number` counts from 0 and includes blank lines. A line with neither a record nor a list is damaged. */
export interface JsonLine {
  number: number;
  record?: Loose;
  list?: unknown[];
}

/** Splits at line feeds alone: U+2028 and U+2029 are legal inside JSON strings. */
export async function* jsonLines(text: AsyncIterable<string>): AsyncGenerator<JsonLine> {
  let pending = '';
  let number = 0;
  for await (const chunk of text) {
    const lines = chunk.split('\n');
    const unfinished = lines.pop() ?? '';
    for (const line of lines) {
      const whole = cleaned(pending + line);
      pending = '';
      if (whole) yield { number, ...valueIn(whole) };
      number++;
    }
    pending += unfinished;
    if (pending.length > LARGEST_RECORD)
      throw coded('lineTooLong', { number: number + 1, limit: megabytes(LARGEST_RECORD) });
  }
  // An unfinished last line is not damage: its writer is still busy.
  const last = valueIn(cleaned(pending));
  if (last.record ?? last.list) yield { number, ...last };
}

/** No text format does, and thousands of transcripts should not each be searched for the signs of one. */
export const opensWithJson = (head: string): boolean => /^\s*\{\s*"/.test(head);

/** Several readers ask about the same file in turn. */
let lastHead = { head: '', records: [] as Loose[] };

/** The records on the first lines of a file, for recognising its format. */
export function recordsInHead(head: string): readonly Loose[] {
  if (head !== lastHead.head)
    lastHead = { head, records: compact(head.split('\n', 200).map((line) => valueIn(cleaned(line)).record)) };
  return lastHead.records;
}

/** Whether a whole value stands on a line where one JSON document could not have it. */
export function hasJsonLines(head: string): boolean {
  const lines = head.split('\n', 200).map(cleaned).filter(Boolean);
  return (
    lines.length > 1 &&
    lines.some((line, at) => {
      const { record, list } = /[,:[]$/.test(lines[at - 1] ?? '') ? {} : valueIn(line);
      return record ?? list;
    })
  );
}

/** A crash leaves NULs in a log, and joining files leaves byte-order marks, which `trim` removes. */
const cleaned = (line: string): string => line.replaceAll('\0', '').trim();

function valueIn(line: string): Omit<JsonLine, 'number'> {
  if (!/^[[{]/.test(line)) return {};
  try {
    const value = parseJson(line) as Loose | unknown[];
    return isRecord(value) ? { record: value } : { list: value };
  } catch {
    return {};
  }
}
