import { attempt, sortBy, uniqBy } from 'es-toolkit';
import { asList, asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { rowsById } from '../reading/many-chats';
import { finderBy, jsonIn, loaderOf } from '../reading/neighbours';
import { parseJson } from '../reading/parse-json';
import { documentBlock, imageAt, leftOut, namedFile, speakerOf } from '../reading/parts';
import type { Source, SourceAttachment, SourceMessage } from '../reading/reader';
import { asTime, inUtc, isoTime } from '../reading/times';
import { chatReader } from '../reading/to-chat';

const CARD = /<grok:render\b([^<>]*?)(?:\/>|>(?:(?!<grok:render).)*?<\/grok:render>)/gs;
const ARTIFACT = /<xaiArtifact\b([^<>]*)>\n?((?:(?!<xaiArtifact).)*?)<\/xaiArtifact>/gs;
const findAsset = finderBy((path) => /\/prod-mc-asset-server\/+([^/]+)\/content$/.exec(path)?.slice(1) ?? []);

export const grok = chatReader(
  (record) =>
    Array.isArray(record.responses) &&
    ['id', 'conversation_id'].some((key) => key in asRecord(record.conversation)),
  async (record, source) => {
    const chat = asRecord(record.conversation);
    const listed = asRecords(record.responses).map((each) => asRecord(each.response ?? each));
    const isTimed = listed.every((entry) => timeOf(entry.create_time));
    const entries = isTimed ? sortBy(listed, [(entry) => timeOf(entry.create_time)]) : listed;
    const byId = new Map(entries.map((entry) => [idOf(entry), entry]));
    const messages = entries.map((entry, at) => {
      const link = asText(entry.parent_response_id);
      const message = readMessage(entry, link ? byId.get(link) : entries[at - 1], source);
      // Older messages have no links. Among those that do, a prompt without one is a new beginning.
      const isRoot = message.role === 'user' && entries[at - 1]?.parent_response_id;
      return { ...message, id: idOf(entry), parent: link ?? (isRoot ? null : undefined) };
    });
    // Projects are listed after the conversations.
    const projects = chat.workspace_id ? asRecord(await jsonIn(source)).projects : [];
    return {
      agent: 'grok',
      sourceId: asText(chat.id ?? chat.conversation_id),
      title: asText(chat.title),
      date: timeOf(chat.create_time),
      updated: timeOf(chat.modify_time),
      pinned: chat.starred === true,
      project: asText(rowsById(projects, 'workspace_id').get(chat.workspace_id)?.name),
      messages,
      leaf: asText(chat.leaf_response_id),
    };
  },
);

const idOf = (entry: Loose): string | undefined => asText(entry._id ?? entry.response_id);

/** ISO, or either of MongoDB's two ways to write a date. */
function timeOf(value: unknown): string | undefined {
  const date = asRecord(value).$date ?? value;
  return isoTime(inUtc(asTime(asRecord(date).$numberLong ?? date)));
}

const attribute = (tag: string, name: string): string | undefined =>
  new RegExp(`\\b${name}="([^"]*)"`).exec(tag)?.[1];

function readMessage(entry: Loose, prompt: Loose | undefined, source: Source): SourceMessage {
  const role = speakerOf(entry.sender);
  if (!role) return leftOut(entry.sender, entry.message);
  const text = asText(entry.message) ?? '';
  const shared = {
    time: timeOf(entry.create_time),
    attachments: [
      ...asList(entry.file_attachments).map((id) => assetOf(asText(id) ?? '', source)),
      ...asList(entry.generated_image_urls).map((url) => imageAt(url)),
    ],
  };
  if (role === 'user') return { role, content: text, ...shared };

  const cards = rowsById(
    asList(entry.card_attachments_json).map((json) => attempt(() => parseJson(asText(json) ?? ''))[1]),
  );
  const sources: { url: string; title?: string }[] = [];
  const content = text
    .replace(CARD, (_card, tag) => {
      const card = cards.get(attribute(tag, 'card_id')) ?? {};
      const { link, title } = asRecord(card.image);
      const url = asText(card.url ?? link);
      if (url) sources.push({ url, ...(asText(title) && { title: asText(title) }) });
      return '';
    })
    .replace(ARTIFACT, (_artifact, tag, body) => {
      const language = attribute(tag, 'contentType')?.replace(/^.*\/(x-)?/, '') ?? '';
      const isProse = language === 'markdown';
      return documentBlock(attribute(tag, 'title') ?? 'Artifact', body, isProse ? undefined : language);
    });
  const requested = asRecord(asRecord(prompt?.metadata).requestModelDetails).modelId;
  const model = asText(entry.model) ?? asText(requested);
  return { role, content, model, sources: uniqBy(sources, ({ url }) => url), ...shared };
}

/** The export does not say what a file was called. */
function assetOf(id: string, source: Source): SourceAttachment {
  const file = findAsset(source, id);
  return { ...namedFile('File'), load: file && loaderOf(file) };
}
