import { posix } from 'node:path';
import { coded } from '#shared/base/errors';
import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { jsonLines, recordsInHead } from '../json/lines';
import { imageAt, leftOut } from '../reading/parts';
import type { FileReader, Source, SourceMessage } from '../reading/reader';
import { textOf } from '../reading/text-stream';
import { asTime } from '../reading/times';
import { toChat } from '../reading/to-chat';
import { roleOf, usageOf } from './fields';

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const SUMMARY = 'Previous conversation summary:';
const MEMORY_FLUSH = 'Pre-compaction memory flush.';

const isEncrypted = ({ path }: Source): boolean => path.endsWith('.jsonl.enc');

/** Other agents write a `session` line too, but do not count compactions in it. */
function isHeader(record: Loose): boolean {
  return record.type === 'session_header' || (record.type === 'session' && 'compactionCount' in record);
}

/** A session whose header line is damaged is still told by its messages. */
function isMessage({ type, message, id }: Loose): boolean {
  const { role, timestamp } = asRecord(message);
  return type === 'system_context' || (type === 'message' && !id && !!role && typeof timestamp === 'number');
}

export const localgpt: FileReader = {
  recognises: (source) =>
    isEncrypted(source) || recordsInHead(source.head).some((record) => isHeader(record) || isMessage(record)),

  async *read(source) {
    if (isEncrypted(source)) throw coded('sessionEncrypted');
    let header: Loose = {};
    const messages: SourceMessage[] = [];
    const toolNames = new Map<string | undefined, string>();
    for await (const { number, record } of jsonLines(textOf(source))) {
      if (!record) yield { source: `${source.path}, line ${number + 1}`, reason: 'It is not valid JSON.' };
      else if (record.type === 'session' || isHeader(record)) header = record;
      else if (record.type === 'message') {
        const message = messageOf('message' in record ? asRecord(record.message) : record);
        for (const { id, name } of message.tool_calls ?? []) toolNames.set(id, name);
        messages.push({ ...message, name: toolNames.get(message.tool_call_id) });
      }
    }
    // It holds the user's memory files. A session that was cleared has none, and may start with a summary.
    const systemPrompt = messages.find(({ role, hidden }) => role === 'system' && !hidden);
    if (systemPrompt && !systemPrompt.content.startsWith(SUMMARY)) systemPrompt.hidden = true;

    const date = asText(header.timestamp) ?? asText(header.created_at);
    const cwd = asText(header.cwd)?.replace(/^\.$/, '') || undefined;
    yield toChat({ agent: 'localgpt', sourceId: idOf(source, header, date), date, cwd, messages }, source);
  },
};

/** LocalGPT goes by the file's name. One that a person chose, such as "notes", is unique only with its date. */
function idOf({ path }: Source, header: Loose, date: string | undefined): string | undefined {
  const ownId = asText(header.id);
  const uuid = [posix.parse(path).name, ownId].find((id) => id && UUID.test(id));
  return uuid ?? (ownId && date && `${ownId} ${date}`);
}

/** The first format has the same fields, in snake case. */
function messageOf(record: Loose): SourceMessage {
  const role = roleOf(record.role);
  const parts = asRecords(record.content);
  const content = asText(record.content) ?? parts.flatMap(({ text }) => asText(text) ?? []).join('\n');
  if (!role) return leftOut(record.role, content);
  const urls = parts.flatMap(({ image_url }) => asText(asRecord(image_url).url) ?? []);
  const { input, output, cacheRead, cost } = asRecord(record.usage);
  const isHousekeeping =
    role === 'user'
      ? content.startsWith(MEMORY_FLUSH)
      : role === 'assistant' && content.trim() === 'NO_REPLY';
  return {
    role,
    content,
    hidden: isHousekeeping,
    time: asTime(record.timestamp),
    provider: asText(record.provider),
    model: asText(record.model),
    usage: usageOf({ input, output, cached: cacheRead, cost: asRecord(cost).total ?? cost }),
    tool_call_id: asText(record.toolCallId ?? record.tool_call_id),
    tool_calls: asRecords(record.toolCalls ?? record.tool_calls).map((call) => ({
      id: asText(call.id) ?? '',
      name: asText(call.name) ?? '',
      arguments: typeof call.arguments === 'string' ? call.arguments : JSON.stringify(call.arguments ?? {}),
    })),
    attachments: urls.filter((url) => url.startsWith('data:')).map((url) => imageAt(url)),
    images: urls.filter((url) => !url.startsWith('data:')).map((data) => ({ data, is_url: true })),
  };
}
