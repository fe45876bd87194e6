import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { treeOf } from '../reading/many-chats';
import { leftOut, namedFile, speakerOf, withoutThinking, wordsIn } from '../reading/parts';
import type { SourceMessage } from '../reading/reader';
import { asTime } from '../reading/times';
import { chatReader } from '../reading/to-chat';

export const lmStudio = chatReader(
  (record) =>
    asRecords(record.messages).some(({ versions }) => Array.isArray(versions)) ||
    (Array.isArray(record.messages) && 'perChatPredictionConfig' in record),
  (record) => {
    const turns = asRecords(record.messages).map(({ versions, currentlySelected }) => ({
      ways: asRecords(versions).map((version) => [readVersion(version)]),
      chosen: Number(currentlySelected),
    }));
    return {
      agent: 'lm-studio',
      sourceId: asText(record.id),
      title: asText(record.name) ?? asText(record.title),
      date: asTime(record.createdAt),
      updated: asTime(record.updatedAt ?? record.assistantLastMessagedAt),
      pinned: record.pinned === true,
      ...treeOf(turns),
    };
  },
);

function readVersion(version: Loose): SourceMessage {
  const role = speakerOf(version.role);
  if (!role) return leftOut(version.role, version.content);
  const steps = asRecords(version.steps).filter(
    ({ type, style }) => type === 'contentBlock' && asRecord(style).type !== 'thinking',
  );
  const parts = [version, ...steps]
    .flatMap(({ content }) => content)
    .filter((part) => !asRecord(part).isStructural);
  const text = wordsIn(parts);
  const attachments = asRecords(parts)
    .filter(({ type }) => type === 'file')
    .map((file) => namedFile(file.name ?? file.fileIdentifier));
  if (role === 'user') return { role, content: text, attachments };
  return { role, content: withoutThinking(text), model: asText(asRecord(version.senderInfo).senderName) };
}
