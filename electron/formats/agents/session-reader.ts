import type { Problem } from '#shared/import-report';
import { type JsonLine, jsonLines, recordsInHead } from '../json/lines';
import { jsonRecords } from '../json/records';
import { asRecord, type Loose } from '../loose';
import type { FileReader, Source, SourceFile } from '../reader';
import { textOf } from '../text-stream';
import { type SessionLog, sessionChat } from './session';

const MOST_NAMED = 5;

export interface AgentFormat {
  agent: string;
  isOwn(record: Loose): boolean;
  /** Recognises a transcript whose first record is too long, or too spread out, to parse from its head. */
  isOwnOpening(head: string): boolean;
  newLog(path: string): SessionLog;
}

/** Long tool output is kept beside the sessions, and may look like anything, a transcript included. */
export const spilledOutput: FileReader = {
  recognises: ({ path }) =>
    /(?:^|\/)(?:[0-9a-f-]{36}\/tool-results|tool-outputs\/session-[\w-]+)\//.test(path),
  async *read() {},
};

export function sessionReader(format: AgentFormat): FileReader {
  return {
    recognises({ head }: Source): boolean {
      const records = recordsInHead(head);
      if (records.length > 0 && !opensDocument(head)) return records.some(format.isOwn);
      return /^\s*[[{]/.test(head) && format.isOwnOpening(head);
    },
    async *read(source: Source) {
      const log = format.newLog(source.path);
      yield* await readWhole(format, source, log);
      const session = log.session();
      // In a folder, a subagent's work is part of its parent's tool calls.
      const isLeftOut = session.isSubagent && !source.isChosen;
      yield await sessionChat(format.agent, isLeftOut ? { said: [] } : session, source);
    },
  };
}

/** Gives the log every record of a file, and returns what was damaged. */
export async function readWhole(format: AgentFormat, file: SourceFile, log: SessionLog): Promise<Problem[]> {
  if (await holdsOneDocument(file)) {
    const problems: Problem[] = [];
    for await (const entry of jsonRecords(textOf(file), (value) => format.isOwn(asRecord(value)))) {
      if ('value' in entry) log.add(asRecord(entry.value));
      else if (problems.length < MOST_NAMED) problems.push({ source: file.path, reason: entry.problem });
    }
    return problems;
  }
  let ending = '';
  async function* text(): AsyncGenerator<string> {
    for await (const chunk of textOf(file)) {
      ending = chunk.trimEnd().at(-1) ?? ending;
      yield chunk;
    }
  }
  const damaged: number[] = [];
  let last: JsonLine | undefined;
  for await (last of jsonLines(text())) {
    if (last.record) log.add(last.record);
    else damaged.push(last.number);
  }
  if (!last) return [{ source: file.path, reason: 'It has no whole line of JSON that ends in a line feed.' }];
  // A copy that was taken in mid-line may have been given a line feed since.
  if (!last.record && ending !== '}') damaged.pop();
  return damageIn(file.path, damaged);
}

/** Lines count from 0. */
export function damageIn(source: string, lines: number[]): Problem[] {
  if (lines.length === 0) return [];
  const named = lines.slice(0, MOST_NAMED).map((number) => number + 1);
  const list =
    named.join(', ') + (lines.length > named.length ? ` and ${lines.length - named.length} more` : '');
  const subject = lines.length === 1 ? `Line ${list} is` : `Lines ${list} are`;
  return [{ source, reason: `${subject} damaged. The rest was read.` }];
}

/** An indented object or a list of records, as opposed to a record on each line. */
const opensDocument = (head: string): boolean => /^\s*(?:\{[ \t]*\r?\n|\[\s*\{)/.test(head);

async function holdsOneDocument(file: SourceFile): Promise<boolean> {
  for await (const head of textOf(file)) return opensDocument(head);
  return false;
}
