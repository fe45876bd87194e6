import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { leftOut, namedFile, speakerOf, withoutThinking, wordsIn } from '../reading/parts';
import type { RecordReader, SourceMessage } from '../reading/reader';
import { asTime } from '../reading/times';
import { idAtPosition, toChat } from '../reading/to-chat';

export const lmStudio: RecordReader = {
  recognises: (record) =>
    asRecords(record.messages).some(({ versions }) => Array.isArray(versions)) ||
    (Array.isArray(record.messages) && 'perChatPredictionConfig' in record),

  read(record, source) {
    const messages: SourceMessage[] = [];
    let leaf: string | null = null;
    for (const entry of asRecords(record.messages)) {
      const versions = asRecords(entry.versions);
      if (versions.length === 0) continue;
      const chosen = Number(entry.currentlySelected);
      const position = messages.length + (versions[chosen] ? chosen : versions.length - 1);
      for (const version of versions) messages.push({ ...readVersion(version), parent: leaf });
      leaf = idAtPosition(position);
    }
    return toChat(
      {
        agent: 'lm-studio',
        sourceId: asText(record.id),
        title: asText(record.name) ?? asText(record.title),
        date: asTime(record.createdAt),
        updated: asTime(record.updatedAt ?? record.assistantLastMessagedAt),
        pinned: record.pinned === true,
        messages,
        leaf,
      },
      source,
    );
  },
};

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
