// The tables from Microsoft's privacy dashboard. They have no ids, so a title is all that groups a chat.

import { sortBy } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { leftOut, namedFile, speakerOf } from '../reading/parts';
import type { Found, Source, SourceMessage } from '../reading/reader';
import { dateOfSerial } from '../reading/times';
import { toChat } from '../reading/to-chat';
import { slashedTime } from '../web/localised-time';
import { textReader } from './sections';

/** What each of the tables calls a row's text, time, chat and author. The last holds only prompts. */
const TABLES = [
  ['message', 'time', 'conversation', 'author'],
  ['messagecontent', 'createdat', 'chatname', 'author'],
  ['prompt', 'timestamp', 'clientapp'],
];
/** A link that asks Copilot a further question, and leads nowhere outside it. */
const SUGGESTION = /\[([^[\]\n]*)\]\(ca:\/\/s\?(?:[^()\s]|\([^()\s]*\))*\)/g;

interface Header {
  line: number;
  delimiter: string;
  /** The place of each of a table's columns. */
  columns: number[];
}

/** A spreadsheet may have saved it with another delimiter, or with a title above it. */
function headerIn(text: string): Header | undefined {
  for (const [line, row] of text.slice(0, 2000).split('\n', 6).entries()) {
    const delimiter = /[,;\t|]/.exec(row)?.[0] ?? ',';
    const names = row.split(delimiter).map((name) => name.replace(/\P{L}/gu, '').toLowerCase());
    const table = TABLES.find((each) => each.every((name) => names.includes(name)));
    // A note may show such a table in Markdown.
    if (table && delimiter !== '|')
      return { line, delimiter, columns: table.map((name) => names.indexOf(name)) };
  }
  return undefined;
}

export const microsoftCopilot = textReader((head) => headerIn(head) !== undefined, readTable);

async function* readTable(text: string, source: Source): AsyncGenerator<Found> {
  const { parse } = await import('csv-parse/sync');
  const { line = 0, delimiter, columns = [] } = headerIn(text) ?? {};
  const problems: Found[] = [];
  const table: string[][] = parse(text.replace(/\n```\s*$/, ''), {
    delimiter,
    from_line: line + 2,
    ltrim: true,
    relax_column_count: true,
    relax_quotes: true,
    skip_records_with_empty_values: true,
    skip_records_with_error: true,
    on_skip: (error) => void problems.push({ source: source.path, reason: `${error?.message}.` }),
  });
  yield* problems;
  if (table.length + problems.length === 0)
    throw coded('unrecognisedBackup', { what: 'Microsoft Copilot’s activity history' });

  const cells = table.map((row) => columns.map((at) => row[at] ?? ''));
  // Microsoft writes the month first, unless a spreadsheet has plainly turned the dates round.
  const isDayFirst = cells.some(([, time = '']) => Number(/^\s*(\d\d)\//.exec(time)?.[1]) > 12);
  const rows = cells.map(([said = '', written = '', title = '', author = 'user']) => {
    const time = slashedTime(`${unserialled(written)} UTC`, isDayFirst);
    return { title: title.trim(), time, message: { ...readMessage(said, author), time } };
  });
  const hasChats = columns.length > 3;
  const chats = Map.groupBy(rows, ({ title, time }, at) => (hasChats ? title || time?.slice(0, 10) : at));
  for (const chat of chats.values()) {
    const messages = inOrder(chat.map(({ message }) => message));
    yield toChat({ agent: 'microsoft-copilot', title: hasChats ? chat[0]?.title : '', messages }, source);
  }
}

/** A spreadsheet may have saved a time as its count of days. */
const unserialled = (time: string): string =>
  /^\d{5}([.,]\d+)?$/.test(time) ? dateOfSerial(Number(time.replace(',', '.'))).toISOString() : time;

function readMessage(content: string, author: string): SourceMessage {
  const role = /copilot/i.test(author) ? 'assistant' : speakerOf(author);
  if (!role) return leftOut(author, content);
  if (role === 'assistant') return { role, content: content.replace(SUGGESTION, '$1') };
  // A prompt that was only a picture is an empty cell.
  return { role, content, attachments: content.trim() ? [] : [namedFile('Image', 'image/*')] };
}

/** Rows are newest first, and a reply has its prompt's second, so sorting alone would put it first. */
function inOrder(rows: SourceMessage[]): SourceMessage[] {
  const [top, bottom] = [rows[0], rows.at(-1)];
  const isOldestFirst =
    top?.time && bottom?.time && top.time !== bottom.time
      ? top.time < bottom.time
      : bottom?.role === 'assistant';
  const turned = isOldestFirst ? rows : rows.toReversed();
  return turned.every(({ time }) => time) ? sortBy(turned, ['time']) : turned;
}
