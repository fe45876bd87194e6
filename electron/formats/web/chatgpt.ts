import { attempt, uniqBy } from 'es-toolkit';
import { asList, asRecord, asRecords, asText, isRecord, type Loose } from '#shared/base/json';
import { type Linked, parentsFirst } from '#shared/chat/tree';
import { finderBy, loaderOf } from '../reading/neighbours';
import { HIDDEN, joinReplies, leftOut, namedFile, speakerOf } from '../reading/parts';
import type { RecordReader, Source, SourceAttachment, SourceMessage } from '../reading/reader';
import { asTime } from '../reading/times';
import { toChat } from '../reading/to-chat';
import { canvasText } from './chatgpt-canvas';
import {
  citedSources,
  withoutCitations,
  withoutSandboxLinks,
  withoutWritingFences,
} from './chatgpt-citations';
import { Documents } from './documents';
import { chatgptSetUp } from './set-up';

const SPOKEN_TYPES = ['text', 'multimodal_text'];
/** Their pictures are pages that the model looked at, which the user never saw. */
const LOOKING_TOOLS = /browser|search|web|computer|container/;

export const chatgpt: RecordReader = {
  recognises: ({ mapping }) =>
    isRecord(mapping) &&
    (Object.keys(mapping).length === 0 ||
      Object.values(mapping).some((node) => isRecord(node) && ('message' in node || 'parent' in node))),

  async read(record, source) {
    const mapping = asRecord(record.mapping);
    const messageAt = (id: string): Loose => asRecord(asRecord(mapping[id]).message);
    const links = linksIn(mapping);
    const canvases = await canvasesIn(links, messageAt);
    const reports = new Set<string>();
    const nodes = links.map((link) => {
      const message = messageAt(link.id);
      const report = reportIn(message);
      // A later state of the widget repeats its report.
      const isNew = report && reports.size < reports.add(textOf(report)).size;
      const shown = isNew ? { create_time: message.create_time, ...report } : message;
      return {
        ...readMessage(shown, source, asText(record.default_model_slug), canvases.get(link.id)),
        ...link,
      };
    });
    const isCutOff = (id: string): boolean =>
      asRecord(asRecord(messageAt(id).metadata).finish_details).type === 'max_tokens';
    const reading = toChat(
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
    return { ...reading, setUp: chatgptSetUp(record, reading.chat) };
  },
};

/** Parents first. Where a node's link to its parent is missing, the parent's list of children is asked. */
function linksIn(mapping: Loose): Linked[] {
  const nodes = Object.entries(mapping).map(([id, node]) => [id, asRecord(node)] as const);
  const listedBy = new Map(
    nodes.flatMap(([id, { children }]) => asList(children).map((child) => [child, id])),
  );
  return parentsFirst(
    nodes.map(([id, { parent }]) => ({
      id,
      parent:
        typeof parent === 'string' && Object.hasOwn(mapping, parent) ? parent : (listedBy.get(id) ?? null),
    })),
  );
}

/** An export gives a project's id, and seldom its name. */
function projectOf(record: Loose): string | undefined {
  const gizmo = asText(record.gizmo_id) ?? asText(record.conversation_template_id) ?? '';
  const [, id, slug] = /^g-p-([^-]+)-?(.*)/.exec(gizmo) ?? [];
  return id && (slug || `ChatGPT project ${id.slice(0, 8)}`);
}

/** A voice chat's words are in parts that are objects. */
const textOf = (message: Loose): string =>
  asList(asRecord(message.content).parts ?? [message.content])
    .flatMap((part) => asText(part) ?? asText(asRecord(part).text) ?? [])
    .join('\n\n');

/** Deep research keeps its report in the state of a widget, on a message that is otherwise hidden. */
function reportIn(message: Loose): Loose | undefined {
  const stored = asRecord(asRecord(message.metadata).chatgpt_sdk).widget_state;
  const state = typeof stored === 'string' ? attempt(() => JSON.parse(stored))[1] : stored;
  const report = asRecord(asRecord(state).report_message);
  return textOf(report) ? { ...report, author: { role: 'assistant' }, recipient: 'all' } : undefined;
}

/** What each call to the canvas tool wrote, by its message. */
async function canvasesIn(links: Linked[], messageAt: (id: string) => Loose): Promise<Map<string, string>> {
  const isCall = (id: string): boolean => String(messageAt(id).recipient).startsWith('canmore.');
  const canvases = new Map<string, string>();
  if (!links.some(({ id }) => isCall(id))) return canvases;
  const { RE2JS } = await import('re2js');
  const answers = new Map(links.map(({ id, parent }) => [parent, messageAt(id)]));
  const documents = new Documents();
  for (const { id, parent } of links)
    documents.during(id, parent, () => {
      if (!isCall(id)) return;
      const call = textOf(messageAt(id));
      const canvasId = asText(asRecord(asRecord(answers.get(id)?.metadata).canvas).textdoc_id);
      canvases.set(id, canvasText(call, canvasId, documents, RE2JS));
    });
  return canvases;
}

function readMessage(message: Loose, source: Source, defaultModel?: string, canvas?: string): SourceMessage {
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

  const text = textOf(message);
  // Any other recipient is a tool.
  const recipient = asText(message.recipient) ?? 'all';
  if (canvas) return { role: 'assistant', content: withoutCitations(canvas), time, model };

  const role = speakerOf(author.role);
  if (recipient !== 'all' || !SPOKEN_TYPES.includes(asText(content.content_type) ?? 'text')) return HIDDEN;
  if (!role) return leftOut(author.role, text);
  if (role === 'user') return { role, content: text, time, attachments };
  const reply = withoutWritingFences(withoutSandboxLinks(withoutCitations(text, metadata)));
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
