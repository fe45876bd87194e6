// Its export has ChatGPT's file name and tree, but messages of its own.

import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { namedFile } from '../reading/parts';
import type { SourceMessage } from '../reading/reader';
import { asTime } from '../reading/times';
import { chatReader } from '../reading/to-chat';

export const deepSeek = chatReader(
  (record) =>
    'inserted_at' in record &&
    Object.values(asRecord(record.mapping)).some((node) => 'fragments' in asRecord(asRecord(node).message)),
  (record) => ({
    agent: 'deepseek',
    sourceId: asText(record.id),
    title: asText(record.title),
    date: asTime(record.inserted_at),
    updated: asTime(record.updated_at),
    messages: Object.entries(asRecord(record.mapping)).map(([id, node]) => ({
      ...readMessage(asRecord(asRecord(node).message)),
      id,
      parent: asText(asRecord(node).parent) ?? null,
    })),
  }),
);

function readMessage(message: Loose): SourceMessage {
  const fragments = asRecords(message.fragments);
  const isPrompt = fragments.some(({ type }) => type === 'REQUEST');
  return {
    role: isPrompt ? 'user' : 'assistant',
    content: fragments
      .flatMap(({ type, content }) => (/^REQUEST$|RESPONSE$/.test(String(type)) && asText(content)) || [])
      .join('\n\n'),
    time: asTime(message.inserted_at),
    model: isPrompt ? undefined : asText(message.model),
    attachments: asRecords(message.files).map((file) => namedFile(file.file_name)),
  };
}
