import { asRecord, isRecord } from '#shared/base/json';
import { decodeChat } from '../../store/chats/codec';
import { hashOf } from '../../system/hash';
import type { RecordReader } from '../reading/reader';

/** Our own chat files are a superset of YAICLI's, so the library's codec reads both, every field included. */
export const chatFile: RecordReader = {
  recognises: (record) =>
    Array.isArray(record.history) &&
    (record.history.some((entry) => isRecord(entry) && 'role' in entry) ||
      ('title' in record && (record.history.length === 0 || 'format' in record))),

  read({ attachment_data, ...record }, source) {
    const chat = decodeChat(record, { id: '', date: source.modified.toISOString() });
    // A chat that we exported has its attachments inside.
    const files = chat.messages
      .flatMap(({ attachments = [] }) => attachments)
      .flatMap((attachment) => {
        const data = asRecord(attachment_data)[attachment.file ?? ''];
        return typeof data === 'string' ? { attachment, load: async () => Buffer.from(data, 'base64') } : [];
      });
    if (chat.id) return { chat, files, isIdentified: true, isDated: true };
    const messages = chat.messages.map((message) => ({ ...message, source_hash: hashOf(message.content) }));
    return { chat: { ...chat, messages }, files, isIdentified: false, isDated: chat.date === record.date };
  },
};
