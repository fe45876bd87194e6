import type { Attachment } from '#shared/chat/schema';
import { isRecord } from '#shared/json';
import { citedSources, withoutCitations } from './chatgpt-citations';
import { asList, asRecord, asRecords, asText, asTime, type Loose } from './loose';
import type { RecordReader, SourceMessage } from './reader';
import { toChat } from './to-chat';

const SPOKEN_TYPES = ['text', 'multimodal_text'];

export const chatgpt: RecordReader = {
  recognises: (record) => isRecord(record.mapping),

  read(record, source) {
    const defaultModel = asText(record.default_model_slug);
    const messages = Object.entries(asRecord(record.mapping)).map(([id, node]) => ({
      ...readMessage(asRecord(asRecord(node).message), defaultModel),
      id,
      parent: asText(asRecord(node).parent) ?? null,
    }));
    return toChat(
      {
        agent: 'chatgpt',
        sourceId: asText(record.conversation_id) ?? asText(record.id),
        title: asText(record.title),
        date: asTime(record.create_time),
        updated: asTime(record.update_time),
        archived: record.is_archived === true,
        messages,
        leaf: asText(record.current_node),
      },
      source,
    );
  },
};

function readMessage(message: Loose, defaultModel?: string): SourceMessage {
  const { role } = asRecord(message.author);
  const content = asRecord(message.content);
  const metadata = asRecord(message.metadata);
  const isShown =
    (role === 'user' || role === 'assistant') &&
    SPOKEN_TYPES.includes(asText(content.content_type) ?? 'text') &&
    // Any other recipient is a tool.
    (message.recipient ?? 'all') === 'all' &&
    metadata.is_visually_hidden_from_conversation !== true;
  if (!isShown) return { role: 'system', content: '', hidden: true };

  // A voice chat's words are in parts that are objects.
  const text = asList(content.parts)
    .flatMap((part) => asText(part) ?? asText(asRecord(part).text) ?? [])
    .join('\n\n');
  const shared = { time: asTime(message.create_time), attachments: attachmentsOf(content, metadata) };
  if (role === 'user') return { role, content: text, ...shared };
  const model = asText(metadata.model_slug) ?? defaultModel;
  return { role, content: withoutCitations(text), model, sources: citedSources(metadata), ...shared };
}

function attachmentsOf(content: Loose, metadata: Loose): Attachment[] {
  const uploads = asRecords(metadata.attachments);
  const images = asRecords(content.parts)
    .filter((part) => part.content_type === 'image_asset_pointer')
    .map(
      (part): Loose => ({
        id: asText(part.asset_pointer)?.split('://')[1],
        name: 'Image',
        mime_type: 'image/*',
      }),
    )
    .filter((image) => !uploads.some((upload) => upload.id === image.id));
  return [...uploads, ...images].map((file) => ({
    name: asText(file.name) ?? 'File',
    media_type: asText(file.mime_type) ?? asText(file.mimeType) ?? 'application/octet-stream',
  }));
}
