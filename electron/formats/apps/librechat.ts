import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { HIDDEN, namedFile, withoutThinking, wordsIn } from '../reading/parts';
import type { SourceMessage } from '../reading/reader';
import { asTime } from '../reading/times';
import { chatReader } from '../reading/to-chat';

const entriesIn = (record: Loose): Loose[] => asRecords(record.messagesTree ?? record.messages);

export const libreChat = chatReader(
  (record) =>
    'conversationId' in record &&
    Array.isArray(record.messagesTree ?? record.messages) &&
    (entriesIn(record).length === 0 || entriesIn(record).some((entry) => 'isCreatedByUser' in entry)),
  (record) => {
    const messages: SourceMessage[] = [];
    const visit = (entry: Loose, above?: string): void => {
      const id = asText(entry.messageId);
      const parent = asText(entry.parentMessageId) ?? above;
      messages.push({ ...readMessage(entry, asText(asRecord(record.options).model)), id, parent });
      for (const child of asRecords(entry.children)) visit(child, id);
    };
    for (const entry of entriesIn(record)) visit(entry);
    return {
      agent: 'librechat',
      sourceId: asText(record.conversationId),
      title: asText(record.title),
      messages,
    };
  },
);

function readMessage(entry: Loose, chatModel?: string): SourceMessage {
  if (entry.error === true && !entry.isCreatedByUser) return HIDDEN;
  const text = wordsIn(entry.content) || wordsIn(entry.text);
  const shared = {
    time: asTime(entry.createdAt),
    attachments: asRecords(entry.files).map((file) => ({
      ...namedFile(file.filename, file.type),
      text: asText(file.text),
    })),
  };
  if (entry.isCreatedByUser) return { role: 'user', content: text, ...shared };
  const content = withoutThinking(text).replace(/^:::thinking\n.*?\n:::\s*/s, '');
  return { role: 'assistant', content, model: asText(entry.model) ?? chatModel, ...shared };
}
