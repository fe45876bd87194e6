import { isRecord } from '#shared/json';
import { decodeChat } from '../library/codec';
import { hashOf } from '../system/hash';
import { asList } from './loose';
import type { RecordReader } from './reader';

/** Our own chat files are a superset of YAICLI's, so the library's codec reads both, every field included. */
export const yaicli: RecordReader = {
  recognises: (record) =>
    Array.isArray(record.history) &&
    ('title' in record || asList(record.history).some((entry) => isRecord(entry) && 'role' in entry)),

  read(record, source) {
    const chat = decodeChat(record, { id: '', date: source.modified.toISOString() });
    if (chat.id) return { chat, isIdentified: true, isDated: true };
    const messages = chat.messages.map((message) => ({ ...message, source_hash: hashOf(message.content) }));
    return { chat: { ...chat, messages }, isIdentified: false, isDated: chat.date === record.date };
  },
};
