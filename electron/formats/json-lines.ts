import { isRecord } from '#shared/json';
import { LARGEST_RECORD } from './json-records';
import type { Loose } from './loose';

/** `number` counts from 0 and includes blank lines. A line without a record is damaged. */
export interface JsonLine {
  number: number;
  record?: Loose;
}

/** Splits at line feeds alone: U+2028 and U+2029 are legal inside JSON strings. */
export async function* jsonLines(text: AsyncIterable<string>): AsyncGenerator<JsonLine> {
  let pending = '';
  let number = 0;
  for await (const chunk of text) {
    const lines = chunk.split('\n');
    const unfinished = lines.pop() ?? '';
    for (const line of lines) {
      const whole = pending + line;
      pending = '';
      if (whole.trim()) yield { number, record: recordIn(whole) };
      number++;
    }
    pending += unfinished;
    if (pending.length > LARGEST_RECORD) throw new Error(`Line ${number + 1} is longer than 256 MB.`);
  }
  // An unfinished last line is not damage: its writer is still busy.
  const record = recordIn(pending);
  if (record) yield { number, record };
}

/** The records on the first lines of a file, for recognising its format. */
export function recordsInHead(head: string): Loose[] {
  return head.split('\n', 200).map(recordIn).filter(isRecord);
}

function recordIn(line: string): Loose | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
