// The shapes in which programs and data sets keep chats. Their ids are not unique beyond one file.

import { sortBy } from 'es-toolkit';
import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { redact } from '../../system/redaction/redact';
import { markdownFrom } from '../reading/html';
import { fileBeside, loaderOf } from '../reading/neighbours';
import {
  documentBlock,
  HIDDEN,
  imageAt,
  imagesIn,
  isKnownRole,
  leftOut,
  namedFile,
  speakerOf,
  withoutThinking,
  wordsIn,
} from '../reading/parts';
import type { PartReader, Reading, RecordReader, Source, SourceChat, SourceMessage } from '../reading/reader';
import { asKeyword, asTime, isoTime } from '../reading/times';
import { toChat } from '../reading/to-chat';
import { isChatboxSession } from './chatbox';

/** What the first release took every list of messages for. */
export const LIST_AGENTS = ['openai-messages', 'sharegpt'];

const isShareGptTurn = (entry: Loose): boolean => typeof entry.from === 'string' && 'value' in entry;
const isOpenAiMessage = (entry: Loose): boolean =>
  isKnownRole(entry.role) && ['content', 'parts', 'tool_calls'].some((key) => key in entry);
const isMistralMessage = (entry: Loose): boolean => 'chatId' in entry && 'contentChunks' in entry;
const isMessage = (entry: Loose): boolean => isShareGptTurn(entry) || isOpenAiMessage(entry);

function messagesIn(record: Loose): Loose[] | undefined {
  return ['messages', 'conversations', 'conversation', 'contents', 'items']
    .map((key) => asRecords(record[key]))
    .find((entries) => entries.some(isMessage));
}

/** OpenAI's `{"messages": […]}` and ShareGPT's `{"conversations": […]}`. */
export const messageList: RecordReader = {
  recognises: (record) =>
    !isChatboxSession(record) &&
    (messagesIn(record) !== undefined ||
      [record.messages, record.conversations].some((list) => Array.isArray(list) && list.length === 0)),
  read: (record, source) => readList(messagesIn(record) ?? [], record, source),
};

/** The same messages with nothing around them: a bare list, or one on each line. */
export const bareMessages: PartReader = {
  recognises: (record) => isOpenAiMessage(record) || (isShareGptTurn(record) && isKnownRole(record.from)),
  async *read(records, source) {
    if (!records.some(isMistralMessage)) return yield readList(records, {}, source);
    // Mistral lists a chat's messages in no order.
    const timeOf = ({ createdAt }: Loose): string => isoTime(asTime(createdAt)) ?? '';
    for (const entries of Map.groupBy(records, ({ chatId }) => chatId).values())
      yield readList(sortBy(entries, [timeOf, ({ role }) => role !== 'user']), {}, source);
  },
};

async function readList(entries: Loose[], chat: Loose, source: Source): Promise<Reading> {
  const messages = await Promise.all(entries.map((entry) => readMessage(entry, asText(chat.model))));
  if (entries.some(isMistralMessage)) loadMistralFiles(messages, entries, source);
  const date = asTime(chat.created_at ?? chat.createdAt);
  const list = { agent: agentOf(entries), title: asText(chat.title), date, messages };
  const results = entries.map(textOf).filter((text) => WRITTEN_RESULT.test(text));
  return {
    ...toChat(await redactedIfAgents(entries, list), source),
    omitted: results.map((content) => ({ content })),
  };
}

/** An agent repeats what its tools have read, so its transcript is redacted as a captured one is. */
export async function redactedIfAgents(entries: Loose[], chat: SourceChat): Promise<SourceChat> {
  if (!entries.some(isToolTraffic)) return chat;
  for (const message of chat.messages) message.content &&= await redact(message.content);
  return { ...chat, title: chat.title && (await redact(chat.title)) };
}

/** What was uploaded is in a folder beside the chat's file. */
function loadMistralFiles(messages: SourceMessage[], [first]: Loose[], source: Source): void {
  for (const attachment of messages.flatMap(({ attachments = [] }) => attachments)) {
    const file = fileBeside(source, `chat-${asText(first?.chatId)}-files/${attachment.name}`);
    if (file) attachment.load = loaderOf(file);
  }
}

function agentOf(entries: Loose[]): string {
  if (entries.some(isMistralMessage)) return 'mistral';
  return entries.some(isShareGptTurn) ? 'sharegpt' : 'openai-messages';
}

const TOOL = /^(tool|function|observation|ipython)/i;
/** Without an API for tools, agents write calls into the reply, and pass results as the user's words. */
const WRITTEN_CALL =
  /<(tool_call|tool_use|function_calls?|function=\w+|execute_\w+)>|^(Action Input|Observation):/im;
const WRITTEN_RESULT =
  /^\s*(<(tool_(response|results?|output)|function_results?|observation|returncode)>|\[\w+( for [^\n]{1,300})?\] Result:)/;

function isToolTraffic(entry: Loose): boolean {
  const parts = [entry, ...asRecords(entry.content), ...asRecords(entry.parts)];
  const isSet = (value: unknown): boolean => Boolean(value) && !(Array.isArray(value) && value.length === 0);
  return (
    parts.some(
      (part) =>
        TOOL.test(asKeyword(part.role ?? part.from ?? part.type) ?? '') ||
        Object.keys(part).some((key) => TOOL.test(key) && isSet(part[key])),
    ) || [WRITTEN_CALL, WRITTEN_RESULT].some((shape) => shape.test(textOf(entry)))
  );
}

const textOf = (entry: Loose): string =>
  wordsIn(entry.content) || wordsIn(entry.value ?? entry.parts ?? spokenChunks(entry));
const spokenChunks = ({ contentChunks }: Loose): Loose[] =>
  asRecords(contentChunks).filter(({ _context }) => asRecord(_context).type !== 'reasoning');

export async function readMessage(entry: Loose, chatModel?: string): Promise<SourceMessage> {
  const role = speakerOf(entry.role ?? entry.from);
  if (!role) return leftOut(entry.role ?? entry.from, entry.content || (entry.value ?? entry.parts));
  const text = textOf(entry);
  const files = asRecords(entry.files).map(({ name }) => namedFile(name));
  const drawn = asRecords(entry.contentChunks).filter(({ type }) => type === 'image_url');
  const shared = {
    time: asTime(entry.timestamp ?? entry.created_at ?? entry.createdAt),
    attachments: [...imagesIn(entry.content), ...drawn.map(({ imageUrl }) => imageAt(imageUrl)), ...files],
  };
  if (role === 'user') return WRITTEN_RESULT.test(text) ? HIDDEN : { role, content: text, ...shared };
  // The first ShareGPT dumps hold each reply as it was on the page.
  const isHtml =
    isShareGptTurn(entry) && /^<(div class="[^"]*markdown|p>.*<\/(p|ol|ul|pre)>\s*$)/s.test(text);
  const canvases = asRecords(entry.canvas).map(({ title, type, content }) =>
    documentBlock(
      asText(title) ?? 'Canvas',
      wordsIn(content),
      /markdown/.test(String(type)) ? undefined : '',
    ),
  );
  const reply = isHtml ? await markdownFrom(text) : withoutThinking(text);
  const content = [reply, ...canvases].filter(Boolean).join('\n\n');
  return { role, content, model: asText(entry.model) ?? chatModel, ...shared };
}
