import { asList, asRecord, asRecords, asText, isRecord, type Loose } from '#shared/base/json';
import { imageAt, leftOut, namedFile, speakerOf, withoutThinking, wordsIn } from '../reading/parts';
import type { SourceAttachment, SourceMessage } from '../reading/reader';
import { asTime } from '../reading/times';
import { chatReader } from '../reading/to-chat';

const FOLDED = /<details\s+type="(?:reasoning|tool_calls|code_interpreter)".*?(?:<\/details>\s*|$)/gs;

/** Older files are the bare chat. */
const chatIn = (record: Loose): Loose => (isRecord(record.chat) ? record.chat : record);

export const openWebUi = chatReader(
  (record) =>
    isRecord(asRecord(chatIn(record).history).messages) || Array.isArray(asRecord(record.chat).messages),
  (record) => {
    const chat = chatIn(record);
    const history = asRecord(chat.history);
    const tree = Object.entries(asRecord(history.messages)).map(([id, entry]) => ({
      ...readMessage(asRecord(entry)),
      id,
      parent: asText(asRecord(entry).parentId) ?? null,
    }));
    const tags = [...asList(asRecord(record.meta).tags), ...asList(chat.tags)];
    return {
      agent: 'open-webui',
      sourceId: asText(record.id) ?? asText(chat.id),
      title: asText(record.title) ?? asText(chat.title),
      date: asTime(record.created_at ?? chat.timestamp),
      updated: asTime(record.updated_at),
      archived: record.archived === true,
      pinned: record.pinned === true,
      tags: [...new Set(tags.flatMap((tag) => asText(tag) ?? asText(asRecord(tag).name) ?? []))],
      messages: tree.length > 0 ? tree : asRecords(chat.messages).map(readMessage),
      leaf: asText(history.currentId),
    };
  },
);

function readMessage(entry: Loose): SourceMessage {
  const role = speakerOf(entry.role);
  if (!role) return leftOut(entry.role, entry.content);
  const shared = { time: asTime(entry.timestamp), attachments: asRecords(entry.files).map(attachmentOf) };
  const text = wordsIn(entry.content);
  if (role === 'user') return { role, content: text, ...shared };
  const output = asRecords(entry.output).filter(({ type }) => type === 'message');
  const content =
    withoutThinking(text.replace(FOLDED, '')).trim() || wordsIn(output.flatMap((item) => item.content));
  const urls = asRecords(entry.sources)
    .flatMap(({ metadata }) => asRecords(metadata))
    .flatMap((page) => /^https?:\/\/.*/.exec(String(page.source))?.[0] ?? []);
  const sources = [...new Set(urls)].map((url) => ({ url }));
  return { role, content, model: asText(entry.model), sources, ...shared };
}

function attachmentOf(entry: Loose): SourceAttachment {
  if (entry.type === 'image') return imageAt(entry.url, entry.name);
  const { filename, meta, data } = asRecord(entry.file);
  return {
    ...namedFile(entry.name ?? filename, asRecord(meta).content_type),
    text: asText(asRecord(data).content),
  };
}
