import { coded } from '#shared/base/errors';
import { asList, asRecord, asRecords, asText, isRecord, type Loose } from '#shared/base/json';
import { fileBeside, jsonIn } from '../reading/neighbours';
import { leftOut, namedFile, speakerOf, wordsIn } from '../reading/parts';
import type { RecordReader, Source, SourceMessage } from '../reading/reader';
import { asKeyword, asTime } from '../reading/times';
import { chatReader } from '../reading/to-chat';
import { artifactTexts, withInlineArtifacts } from './claude-artifacts';
import { Documents } from './documents';

/** Stands in a reply for a block that some of Claude's apps cannot draw. */
const PLACEHOLDER =
  /(```\s*)?(This block is not supported on your current device yet|Viewing artifacts [^\n.]{1,100} (isn.t|is not) yet supported on \w+)\.(\s*```)?\n*/g;

/** Reasoning, tool traffic, injected prompts and bookkeeping. Pictures are listed among the message's files. */
const UNSAID = /thinking|tool|injected|^(token_budget|image)$/;

export const claude = chatReader(
  (record) => Array.isArray(record.chat_messages) || isDesignChat(record),
  async (record, source) => {
    const entries = isDesignChat(record)
      ? asRecords(record.messages).map(unwrapped)
      : asRecords(record.chat_messages);
    const ids = new Set(entries.map(({ uuid }) => uuid));
    const isLinked = entries.some((entry) => ids.has(entry.parent_message_uuid));
    const documents = new Documents();
    const messages = entries.map((entry) => {
      const id = asText(entry.uuid);
      // Older exports have no links, and each message follows the one before it.
      const parent = isLinked ? asText(entry.parent_message_uuid) : undefined;
      return {
        ...documents.during(id, parent, () => readMessage(entry, documents, asText(record.model))),
        id,
        parent,
      };
    });
    return {
      agent: 'claude',
      sourceId: asText(record.uuid),
      title: asText(record.name) ?? asText(record.title),
      date: asTime(record.created_at),
      updated: asTime(record.updated_at),
      pinned: record.is_starred === true,
      project: await projectOf(record, source),
      messages,
      leaf: asText(record.current_leaf_message_uuid),
    };
  },
);

/** The files in `design_chats/` have an envelope around each message's content. */
const isDesignChat = (record: Loose): boolean =>
  'uuid' in record &&
  'project' in record &&
  asRecords(record.messages).some(({ content }) => isRecord(content));

function unwrapped(entry: Loose): Loose {
  const { content, contentBlocks, attachments } = asRecord(entry.content);
  const files = asRecords(attachments).map(({ name }) => ({ file_name: name }));
  return { ...entry, content: asText(content) ?? contentBlocks, files };
}

/** What Claude.ai sends first when an export is large. */
export const claudeDownloadIndex: RecordReader = {
  recognises: (record) => asRecords(record.data_files).some((file) => 'export_url' in file),
  read() {
    throw coded('unrecognisedDownloads');
  },
};

function readMessage(entry: Loose, documents: Documents, chatModel?: string): SourceMessage {
  const role = speakerOf(entry.sender ?? entry.role);
  if (!role) return leftOut(entry.sender ?? entry.role, entry.text || entry.content);
  const blocks = asRecords(entry.content);
  const artifacts = artifactTexts(blocks, documents);
  // The flat text repeats the blocks, thinking included.
  const text = blocks.some((block) => block.type !== 'text' || block.text)
    ? blocks.flatMap((block) => artifacts.get(block) || blockText(block) || []).join('\n\n')
    : (asText(entry.text) ?? asText(entry.content) ?? '');
  const withText = asRecords(entry.attachments).map((file) => ({
    ...namedFile(asText(file.file_name) ?? 'Pasted text.txt', file.file_type),
    text: asText(file.extracted_content),
  }));
  const others = asRecords(asList(entry.files).length > 0 ? entry.files : entry.files_v2)
    .map((file) => namedFile(file.file_name))
    .filter((file) => !withText.some(({ name }) => name === file.name));
  const shared = { time: asTime(entry.created_at), attachments: [...withText, ...others] };
  if (role === 'user') return { role, content: text, ...shared };
  const model = asText(entry.model) ?? chatModel;
  const content = withInlineArtifacts(text.replace(PLACEHOLDER, '')).trim();
  return { role, content, model, sources: citedIn(blocks), ...shared };
}

function blockText(block: Loose): string | undefined {
  const type = asKeyword(block.type) ?? 'text';
  if (/^(text|voice_note)$/.test(type)) return asText(block.text);
  if (UNSAID.test(type)) return undefined;
  return (
    asText(block.text) ?? (wordsIn(block.content) || `*[A block of type "${type}" that could not be read]*`)
  );
}

function citedIn(blocks: Loose[]): SourceMessage['sources'] {
  const urls = blocks
    .flatMap((block) => asRecords(block.citations))
    .flatMap((citation) => asText(citation.url) ?? asText(asRecord(citation.details).url) ?? []);
  return [...new Set(urls)].map((url) => ({ url }));
}

export async function projectOf(record: Loose, source: Source): Promise<string | undefined> {
  const project = asRecord(record.project);
  const id = asText(record.project_uuid) ?? asText(project.uuid);
  if (!id || asText(project.name)) return asText(project.name);
  const file = fileBeside(source, `projects/${id}.json`) ?? fileBeside(source, 'projects.json');
  const listed = [await jsonIn(file)].flat().find((each) => asRecord(each).uuid === id);
  return asText(asRecord(listed).name) ?? `Claude project ${id.slice(0, 8)}`;
}
