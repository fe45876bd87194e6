import { asRecord, asRecords, asText, isRecord, type Loose } from '#shared/base/json';
import {
  base64File,
  fenced,
  HIDDEN,
  joinRuns,
  leftOut,
  namedFile,
  speakerOf,
  wordsIn,
} from '../reading/parts';
import { type SourceMessage, UNNAMED } from '../reading/reader';
import { asTime } from '../reading/times';
import { chatReader } from '../reading/to-chat';

/** The folder, the extension, and the number that a browser gives a second download. */
const AROUND_TITLE = /^.*\/|( ?\(\d{1,2}\))?(\.json|\.txt)?$/gi;

export const aiStudio = chatReader(
  (record) => isRecord(record.chunkedPrompt),
  (record, source) => {
    const model = asText(asRecord(record.runSettings).model)?.replace(/^models\//, '');
    const chunks = asRecords(asRecord(record.chunkedPrompt).chunks);
    const fileName = source.path === UNNAMED ? undefined : source.path.replace(AROUND_TITLE, '');
    return {
      agent: 'ai-studio',
      sourceId: asText(record.id),
      title: asText(record.title) ?? fileName,
      date: asTime(record.createTime),
      updated: asTime(record.updateTime),
      // Each file and each piece of a reply is a chunk of its own.
      messages: joinRuns(chunks.map((chunk) => readChunk(chunk, model))),
    };
  },
);

function readChunk(chunk: Loose, model?: string): SourceMessage {
  const role = speakerOf(chunk.role);
  if (chunk.isThought) return HIDDEN;
  if (!role) return leftOut(chunk.role, chunk.text);
  const { code, language } = asRecord(chunk.executableCode);
  const streamed = asRecords(chunk.parts).map((part) => wordsIn([part]));
  const attachments = Object.entries(chunk).flatMap(([key, value]) => {
    const [, place, kind] = /^(drive|inline)([A-Z]\w+)$/.exec(key) ?? [];
    const { mimeType, data } = asRecord(value);
    if (key === 'youtubeVideo') return namedFile(`youtu.be/${asRecord(value).id}`, 'video/*');
    if (!place) return [];
    return place === 'drive' ? namedFile(`${kind} in Google Drive`) : base64File(kind, mimeType, data);
  });
  return {
    role,
    content:
      asText(chunk.text) ?? (asText(code) ? fenced(String(code), asText(language)) : streamed.join('')),
    time: asTime(chunk.createTime),
    model: role === 'assistant' ? model : undefined,
    attachments,
    sources: asRecords(asRecord(chunk.grounding).groundingSources).flatMap(({ uri, title }) =>
      asText(uri) ? { url: String(uri), ...(asText(title) && { title: String(title) }) } : [],
    ),
  };
}
