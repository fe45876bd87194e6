// aico's session in one file, and what its shared history has in common with that.
import { dirname, resolve, sep } from 'node:path';
import { asList, asRecord, asText, type Loose } from '#shared/base/json';
import type { ChatSettings } from '#shared/chat/schema';
import { leftOut } from '../reading/parts';
import type { Reading, RecordReader, SourceChat, SourceFile, SourceMessage } from '../reading/reader';
import { asTime } from '../reading/times';
import { toChat } from '../reading/to-chat';
import { asNumber, roleOf, usageOf } from './fields';

/** How many records each file of the shared history holds. */
export const SHARD_SIZE = 10_000;

export const aico: RecordReader = {
  recognises: (record) =>
    Array.isArray(record.chat_history) &&
    ('context_files' in record || record.chat_history.some((entry) => 'mode' in asRecord(entry))),
  // The earliest files repeat their final reply in `last_response`, which is why that is not read.
  read: (session, source) => aicoChat(session, asList(session.chat_history).map(asRecord), {}, source),
};

/** `records` has a place for every message, even a lost one, because aico's marks count positions. */
export function aicoChat(
  session: Loose,
  records: Loose[],
  more: Partial<SourceChat>,
  file: SourceFile,
): Reading {
  const excludedPairs = new Set(asList(session.excluded_pairs).map(asNumber));
  const messages = records.map(messageOf);
  let prompt: SourceMessage | undefined;
  messages.forEach((message, position) => {
    if (!message.hidden && (message.role === 'user' || !prompt)) prompt = message;
    const isExcluded = records[position]?.is_excluded === true || excludedPairs.has(Math.floor(position / 2));
    // We mark an exchange on its first message.
    if (isExcluded && prompt && !message.hidden) prompt.excluded = true;
  });

  const startPair = asNumber(session.history_start_pair);
  const start = startPair === undefined ? (asNumber(session.history_start_index) ?? 0) : startPair * 2;
  const settings = keptFilesOf(session, file);
  const reading = toChat({ agent: 'aico', messages, ...(settings && { settings }), ...more }, file);
  const outOfFocus = messages.filter(({ hidden }, position) => position < start && !hidden).length;
  const after = reading.chat.messages[outOfFocus - 1]?.id;
  if (after) reading.chat.focus = { after };
  return reading;
}

/** Paths start at the project's folder. They come without keys, so none is read until the user confirms it. */
function keptFilesOf(session: Loose, { path, location = '' }: SourceFile): ChatSettings | undefined {
  const onDisk = resolve(location).replaceAll(sep, '/');
  // Of a session in an archive, or a pasted one, the folder is not known.
  const folder = onDisk.endsWith(`/${path}`) && dirname(onDisk).replace(/\/\.aico\/sessions$/, '');
  const files = asList(session.context_files).flatMap((file) =>
    typeof file === 'string' && file ? { path: folder ? resolve(folder, file) : file } : [],
  );
  return files.length > 0 ? { files } : undefined;
}

function messageOf(record: Loose): SourceMessage {
  const role = roleOf(record.role);
  const content = asText(record.content) ?? '';
  if (!role) return leftOut(record.role, content);
  const piped =
    asText(record.piped_content) ?? asText(asRecord(asRecord(record.derived).aico_user_meta).piped_content);
  const tokens = asRecord(record.token_usage);
  return {
    role,
    content,
    hidden: !content.trim() && !piped,
    time: asTime(record.timestamp),
    model: asText(record.model),
    usage: usageOf({
      input: tokens.prompt_tokens,
      output: tokens.completion_tokens,
      cached: tokens.cached_tokens,
      cost: record.cost ?? tokens.cost,
    }),
    // It was sent with the prompt, but nobody typed it.
    attachments: piped ? [{ name: 'Standard input', media_type: 'text/plain', text: piped }] : undefined,
  };
}
