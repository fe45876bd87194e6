import { uniqBy } from 'es-toolkit';
import { isRecord } from '#shared/json';
import { asList, asRecord, asRecords, asText, asTime, type Loose } from '../loose';
import { finderBy, loaderOf } from '../neighbours';
import { HIDDEN, joinReplies, namedFile, speakerOf } from '../parts';
import type { RecordReader, Source, SourceAttachment, SourceMessage } from '../reader';
import { toChat } from '../to-chat';
import { canvasText } from './chatgpt-canvas';
import { citedSources, withoutCitations, withoutSandboxLinks } from './chatgpt-citations';

const SPOKEN_TYPES = ['text', 'multimodal_text'];
/** Their pictures are pages that the model looked at, which the user never saw. */
const LOOKING_TOOLS = /browser|search|web|computer|container/;

export const chatgpt: RecordReader = {
  recognises: ({ mapping }) =>
    isRecord(mapping) &&
    (Object.keys(mapping).length === 0 ||
      Object.values(mapping).some((node) => isRecord(node) && ('message' in node || 'parent' in node))),

  read(record, source) {
    const mapping = asRecord(record.mapping);
    const messageAt = (id: string): Loose => asRecord(asRecord(mapping[id]).message);
    const nodes = Object.entries(mapping).map(([id, node]) => ({
      ...readMessage(messageAt(id), source, asText(record.default_model_slug)),
      id,
      parent: asText(asRecord(node).parent) ?? null,
    }));
    const isCutOff = (id: string): boolean =>
      asRecord(asRecord(messageAt(id).metadata).finish_details).type === 'max_tokens';
    return toChat(
      {
        agent: 'chatgpt',
        sourceId: asText(record.conversation_id) ?? asText(record.id),
        title: asText(record.title),
        date: asTime(record.create_time),
        updated: asTime(record.update_time),
        archived: record.is_archived === true,
        pinned: Boolean(record.pinned_time ?? record.is_starred),
        project: projectOf(record),
        messages: joinReplies(nodes, isCutOff),
        leaf: asText(record.current_node),
      },
      source,
    );
  },
};

/** An export gives a project's id, and seldom its name. */
function projectOf(record: Loose): string | undefined {
  const gizmo = asText(record.gizmo_id) ?? asText(record.conversation_template_id) ?? '';
  const [, id, slug] = /^g-p-([^-]+)-?(.*)/.exec(gizmo) ?? [];
  return id && (slug || `ChatGPT project ${id.slice(0, 8)}`);
}

function readMessage(message: Loose, source: Source, defaultModel?: string): SourceMessage {
  const author = asRecord(message.author);
  const content = asRecord(message.content);
  const metadata = asRecord(message.metadata);
  if (metadata.is_visually_hidden_from_conversation || metadata.is_user_system_message) return HIDDEN;
  const time = asTime(message.create_time);
  const model = asText(metadata.model_slug) ?? defaultModel;
  const attachments = attachmentsOf(content, metadata, source);
  if (author.role === 'tool') {
    const isShown = attachments.length > 0 && !LOOKING_TOOLS.test(String(author.name));
    return isShown ? { role: 'assistant', content: '', attachments, time, model } : HIDDEN;
  }

  // A voice chat's words are in parts that are objects.
  const text = asList(content.parts)
    .flatMap((part) => asText(part) ?? asText(asRecord(part).text) ?? [])
    .join('\n\n');
  // Any other recipient is a tool.
  const recipient = asText(message.recipient) ?? 'all';
  const canvas = recipient.startsWith('canmore.') && canvasText(asText(content.text) ?? text);
  if (canvas) return { role: 'assistant', content: withoutCitations(canvas), time, model };

  const role = speakerOf(author.role);
  if (!role || recipient !== 'all' || !SPOKEN_TYPES.includes(asText(content.content_type) ?? 'text'))
    return HIDDEN;
  if (role === 'user') return { role, content: text, time, attachments };
  const reply = withoutSandboxLinks(withoutCitations(text));
  return { role, content: reply, time, model, attachments, sources: citedSources(metadata) };
}

/** An asset's file name starts with its id, which may itself hold the characters that end it. */
const findAsset = finderBy((path) => {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return [...name.slice(0, 80).matchAll(/[-.#]|$/g)].map(({ index }) => name.slice(0, index));
});

function attachmentsOf(content: Loose, metadata: Loose, source: Source): SourceAttachment[] {
  const pointers = [
    ...asRecords(content.parts)
      .filter((part) => part.content_type === 'image_asset_pointer')
      .map((part) => part.asset_pointer),
    // Charts that its Python drew.
    ...asRecords(asRecord(metadata.aggregate_result).messages).flatMap((output) => output.image_url ?? []),
  ];
  const images = pointers.map(
    (pointer): Loose => ({ id: asText(pointer)?.split('://')[1], name: 'Image', mime_type: 'image/*' }),
  );
  return uniqBy([...asRecords(metadata.attachments), ...images], (file) => file.id ?? file).map((file) => {
    const id = asText(file.id);
    const asset = id && findAsset(source, id);
    return {
      ...namedFile(file.name, file.mime_type ?? file.mimeType),
      ...(asset && { load: loaderOf(asset) }),
    };
  });
}
