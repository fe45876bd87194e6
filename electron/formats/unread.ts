// Conversations that have no reader yet. They are refused by name, so that no reader takes them for its own.
import { coded } from '#shared/base/errors';
import { asRecords, asText, isRecord, type Loose } from '#shared/base/json';
import { claudeCode } from './agents/claude-code';
import { cline } from './agents/cline';
import { opensWithJson, recordsInHead } from './json/lines';
import { speakerOf } from './reading/parts';
import type { FileReader, Source } from './reading/reader';
import { asKeyword } from './reading/times';

/** Unlike a file without conversations, such a file is a failure in a folder too. */
export const unreadError = (what?: string): Error =>
  what ? coded('sourceUnread', { what }) : coded('formUnread');

const has = (record: unknown, ...keys: string[]): boolean =>
  isRecord(record) && keys.every((key) => key in record);

const RECORDS: Record<string, (record: Loose) => boolean> = {
  // Its tools' output would pass for the user's words.
  'a file of Cline’s in an unusual form': (record) =>
    [record, ...asRecords(record.messages)].some(cline.isOwn),
  'Cline’s copy of what its screen showed': (record) => has(record, 'ts', 'say') && record.type === 'say',
  'a Droid session': (record) => record.type === 'session_start',
  'a Cherry Studio backup of its raw databases': (record) =>
    record.appName === 'Cherry Studio' && has(record, 'version'),
};

/** What a JSON value is part of, if that is a source with no reader. */
export const unreadSourceOf = (record: Loose): string | undefined =>
  Object.keys(RECORDS).find((what) => RECORDS[what]?.(record));

const isDatabase = ({ head, path }: Source, name: RegExp): boolean =>
  head.startsWith('SQLite format 3\0') && name.test(path);

const FILES: Record<string, (source: Source) => boolean> = {
  'an editor’s own database': (source) => isDatabase(source, /\.vscdb$/) && source.isChosen === true,
  'a Crush database': (source) => isDatabase(source, /crush\.db$/),
  'an Open WebUI database': (source) => isDatabase(source, /(^|\/)webui\.db$/),
  'a Msty database': (source) => isDatabase(source, /(^|\/)msty\.db$/),
  'a Windsurf conversation': ({ path }) => /(^|\/)cascade\/[\w-]+\.pb$/.test(path),
  'plain text from Chatbox': ({ head }) => /^\s*={30,} \[\[.*\]\] ={30,}\s+-{20,} \[1\. /.test(head),
  'a table of messages': isTableOfMessages,
};

export const unreadFile: FileReader = {
  recognises: (source) => Object.values(FILES).some((matches) => matches(source)),
  read(source) {
    throw unreadError(Object.keys(FILES).find((what) => FILES[what]?.(source)));
  },
};

/** Other agents' logs borrow Claude Code's field names, and its reader would find them empty. */
export const unreadLog: FileReader = {
  recognises({ head }) {
    const records = recordsInHead(head);
    const isOwnMessage = ({ type, message }: Loose): boolean =>
      asKeyword(type) === 'user' && has(message, 'content');
    return (
      records.some(claudeCode.isOwn) && !records.some(isOwnMessage) && speakersWithWords(records).size === 2
    );
  },
  read() {
    throw unreadError();
  },
};

export const isNamedTable = (path: string): boolean => /\.[ct]sv$/i.test(path);

const rowsIn = (head: string, most: number): string[][] =>
  head.split(/\r\n?|\n/, most).map((line) =>
    line
      .toLowerCase()
      .split(/[,;\t]/)
      .map((cell) => cell.replaceAll('"', '')),
  );

/** The rows that could head a table, which may have a title above it. In prose, a space follows a comma. */
const headingsIn = (head: string): string[][] =>
  rowsIn(head.slice(0, 2000), 6).filter((row) =>
    row.every((cell) => /^(\p{L}[\p{L}\d _-]{0,30})?$/u.test(cell)),
  );

const SPEAKER_KEY = /^(role|sender|author|from|speaker|who|type|source)$/i;
const WORDS_KEY = /^(text|content|message|msg|body|value|utterance|markdown|parts)$/i;
const PROMPT_KEY = /^(user[ _]?)?(prompt|query)$|^(user|human)([ _]?(message|input))?$/i;
const REPLY_KEY =
  /^(response|answer|reply|completion)$|^(assistant|ai|bot)([ _]?(message|response|reply))?$/i;

function isTableOfMessages({ head, path }: Source): boolean {
  if (opensWithJson(head)) return false;
  const hasColumns = (one: RegExp, other: RegExp): boolean =>
    headingsIn(head).some((row) => [one, other].every((key) => row.some((cell) => key.test(cell))));
  if (hasColumns(/^(role|speaker)$/, WORDS_KEY) || hasColumns(PROMPT_KEY, REPLY_KEY)) return true;
  if (!isNamedTable(path) && !hasColumns(SPEAKER_KEY, WORDS_KEY)) return false;
  const speakers = new Set(rowsIn(head, 500).flat().map(speakerOf));
  return speakers.has('user') && speakers.has('assistant');
}

const NOT_SPEECH = /tool|function|think|reason|injected/;

function hasWords(value: unknown, key = ''): boolean {
  if (typeof value === 'string') return WORDS_KEY.test(key) && value.trim() !== '';
  if (Array.isArray(value)) return value.some((item) => hasWords(item, key));
  if (!isRecord(value) || NOT_SPEECH.test(asText(value.type) ?? '')) return false;
  return Object.entries(value).some(([name, field]) => hasWords(field, name));
}

/** Who says something in a JSON value of any layout. */
export function speakersWithWords(value: unknown, found = new Set<string>()): Set<string> {
  if (typeof value !== 'object' || value === null || found.size === 2) return found;
  const fields = Object.entries(value);
  const says = (name: RegExp): boolean => fields.some(([key, field]) => name.test(key) && asText(field));
  if (says(PROMPT_KEY) && says(REPLY_KEY)) return found.add('user').add('assistant');
  for (const [key, field] of fields) {
    const speaker = SPEAKER_KEY.test(key) && speakerOf(field);
    if (speaker && !found.has(speaker) && hasWords(value)) found.add(speaker);
    speakersWithWords(field, found);
  }
  return found;
}
