// The shapes in which programs and data sets keep chats. Their ids are not unique beyond one file.
import { markdownFrom } from '../html';
import { asRecords, asText, asTime, type Loose } from '../loose';
import { imagesIn, isKnownRole, leftOut, speakerOf, withoutThinking, wordsIn } from '../parts';
import type { PartReader, Reading, RecordReader, Source, SourceMessage } from '../reader';
import { toChat } from '../to-chat';

const isShareGptTurn = (entry: Loose): boolean => typeof entry.from === 'string' && 'value' in entry;
const isOpenAiMessage = (entry: Loose): boolean =>
  isKnownRole(entry.role) && ['content', 'parts', 'tool_calls'].some((key) => key in entry);
const isMessage = (entry: Loose): boolean => isShareGptTurn(entry) || isOpenAiMessage(entry);

function messagesIn(record: Loose): Loose[] | undefined {
  return ['messages', 'conversations', 'conversation', 'contents', 'items']
    .map((key) => asRecords(record[key]))
    .find((entries) => entries.some(isMessage));
}

/** OpenAI's `{"messages": […]}` and ShareGPT's `{"conversations": […]}`. */
export const messageList: RecordReader = {
  recognises: (record) =>
    messagesIn(record) !== undefined ||
    [record.messages, record.conversations].some((list) => Array.isArray(list) && list.length === 0),
  read: (record, source) => readList(messagesIn(record) ?? [], record, source),
};

/** The same messages with nothing around them: a bare list, or one on each line. */
export const bareMessages: PartReader = {
  recognises: (record) => isOpenAiMessage(record) || (isShareGptTurn(record) && isKnownRole(record.from)),
  async *read(records, source) {
    yield readList(records, {}, source);
  },
};

async function readList(entries: Loose[], chat: Loose, source: Source): Promise<Reading> {
  return toChat(
    {
      agent: entries.some(isShareGptTurn) ? 'sharegpt' : 'openai-messages',
      title: asText(chat.title),
      date: asTime(chat.created_at),
      messages: await Promise.all(entries.map((entry) => readMessage(entry, asText(chat.model)))),
    },
    source,
  );
}

async function readMessage(entry: Loose, chatModel?: string): Promise<SourceMessage> {
  const role = speakerOf(entry.role ?? entry.from);
  if (!role) return leftOut(entry.role ?? entry.from, entry.content || (entry.value ?? entry.parts));
  const text = wordsIn(entry.content) || wordsIn(entry.value ?? entry.parts);
  const shared = { time: asTime(entry.timestamp ?? entry.created_at), attachments: imagesIn(entry.content) };
  if (role === 'user') return { role, content: text, ...shared };
  // The first ShareGPT dumps hold each reply as it was on the page.
  const isHtml =
    isShareGptTurn(entry) && /^<(div class="[^"]*markdown|p>.*<\/(p|ol|ul|pre)>\s*$)/s.test(text);
  const content = isHtml ? await markdownFrom(text) : withoutThinking(text);
  return { role, content, model: asText(entry.model) ?? chatModel, ...shared };
}
