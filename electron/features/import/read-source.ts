import { coded } from '#shared/base/errors';
import type { Keep } from '#shared/chat/actions';
import { AGENTS } from '../../formats/agents/agent-list';
import { geminiCheckpoint } from '../../formats/agents/gemini-checkpoint';
import { sessionReader, spilledOutput } from '../../formats/agents/session-reader';
import { withoutWrapping } from '../../formats/json/wrapping';
import { isJson, isJsonLines, misreadJson, readRecords } from '../../formats/read-records';
import { APP_FILE_READERS } from '../../formats/readers';
import { decompressed } from '../../formats/reading/compressed';
import type { FileReader, Found, Misread, Source, SourceFile } from '../../formats/reading/reader';
import { textOf } from '../../formats/reading/text-stream';
import { aicoShared } from '../../formats/terminal/aico-shared';
import { dotaios } from '../../formats/terminal/dotaios';
import { localgpt } from '../../formats/terminal/localgpt';
import { yaicliToolOutput } from '../../formats/terminal/yaicli-sessions';
import { aider } from '../../formats/text/aider';
import { misreadText } from '../../formats/text/sections';
import { readText } from '../../formats/text/transcript';
import { isNamedTable, unreadFile, unreadLog } from '../../formats/unread';
import { takeoutHtml } from '../../formats/web/takeout-html';
import { backup } from './backup';
import { claudeSetUpFiles, memoryNotes } from './memory-notes';
import { yaicliPrompts } from './yaicli-prompts';

const HEAD_CHARACTERS = 64 * 1024;

/** Everything in a file, whatever its format, and every conversation that could not be read. */
export async function* readSource(
  given: SourceFile,
  neighbours: SourceFile[],
  isChosen = false,
  keep?: Keep,
): AsyncGenerator<Found> {
  for await (const found of readByFormat(given, { neighbours, isChosen, keep })) {
    yield found;
    if ('chat' in found && found.loss)
      yield { source: `${given.path} ("${found.chat.title}")`, reason: found.loss };
  }
}

async function* readByFormat(
  given: SourceFile,
  around: Pick<Source, 'neighbours' | 'isChosen' | 'keep'>,
): AsyncGenerator<Found> {
  const file = decompressed(given);
  const source: Source = { ...file, head: await headOf(file), ...around };
  if (!source.head.trim()) throw coded('unrecognisedEmpty');
  const bare = withoutWrapping(source);
  if (bare) return yield* readByFormat(bare, around);
  const fileReader = FILE_READERS.find((each) => each.recognises(source));
  if (fileReader?.wasMisread || (fileReader === unreadFile && !isBinary(source.head))) yield misread(source);
  if (fileReader) yield* fileReader.read(source);
  else if (isJsonLines(source) || isJson(source)) yield* readRecords(source);
  else if (isBinary(source.head)) throw coded('unrecognisedBinary');
  // Such a name promises structure, so text under it is a failed download and not a note.
  else if (/\.(jsonl?|ndjson|zip|tgz|tar)$/i.test(source.path)) throw coded('unrecognisedName');
  else if (isNamedTable(source.path)) throw coded('unrecognisedTable');
  else yield await readText(source);
}

const misread = (source: Source): Misread =>
  isJsonLines(source) || isJson(source) ? misreadJson(source) : misreadText(source);

async function headOf(file: SourceFile): Promise<string> {
  let head = '';
  for await (const chunk of textOf(file)) {
    head += chunk;
    if (head.length >= HEAD_CHARACTERS) break;
  }
  return head;
}

/** Text may hold a stray control character, but not many. */
function isBinary(head: string): boolean {
  const start = head.slice(0, 4000);
  const controls = start.match(/[^\P{Cc}\t\n\r\f]/gu)?.length ?? 0;
  return start.startsWith('%PDF-') || controls > start.length / 20;
}

const { 'claude-code': claudeCode, ...otherAgents } = AGENTS;

/** Asked before the record readers. */
export const FILE_READERS: FileReader[] = [
  backup,
  spilledOutput,
  ...APP_FILE_READERS,
  unreadFile,
  ...Object.values(otherAgents).map(sessionReader),
  unreadLog,
  sessionReader(claudeCode),
  geminiCheckpoint,
  yaicliToolOutput,
  aicoShared,
  localgpt,
  dotaios,
  memoryNotes,
  claudeSetUpFiles,
  yaicliPrompts,
  takeoutHtml,
  aider,
];
