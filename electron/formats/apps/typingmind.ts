// `data.json` holds the chats, or lists the files in `chunks/` that do.

import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { backupReader, rowsById, type Turn, treeOf } from '../reading/many-chats';
import { fileBeside, jsonIn } from '../reading/neighbours';
import { HIDDEN } from '../reading/parts';
import type { SourceChat } from '../reading/reader';
import { asTime } from '../reading/times';
import { chatReader } from '../reading/to-chat';
import { readMessage, redactedIfAgents } from './message-lists';

/** Examples for a character, and the app's own notes. */
const NOT_SAID = /^(training-message|clear-context|tm_context_summary)$/;

export const typingMindBackup = backupReader(
  'the main file of a TypingMind backup',
  ({ data }) => {
    const { chats } = asRecord(data);
    return (
      'chunks' in asRecord(chats) || asRecords(chats).some((chat) => 'chatTitle' in chat || 'chatID' in chat)
    );
  },
  async function* ({ data }) {
    const { chats, folders } = asRecord(data);
    for (const chat of asRecords(chats)) yield await chatOf(chat, folders);
  },
);

export const typingMindChat = chatReader(
  (record) => ('chatTitle' in record || 'chatID' in record) && Array.isArray(record.messages),
  async (record, source) => {
    const main = record.folderID ? await jsonIn(fileBeside(source, '../data.json')) : {};
    return chatOf(record, asRecord(asRecord(main).data).folders);
  },
);

async function chatOf(chat: Loose, folders: unknown): Promise<SourceChat> {
  const tags = asRecords(chat.tags).flatMap(({ name }) => asText(name) ?? []);
  return redactedIfAgents(asRecords(chat.messages), {
    agent: 'typingmind',
    sourceId: asText(chat.id ?? chat.chatID),
    title: asText(chat.chatTitle),
    date: asTime(chat.createdAt),
    updated: asTime(chat.updatedAt),
    project: asText(rowsById(folders).get(chat.folderID)?.title),
    pinned: Boolean(chat.favoritedAt),
    tags: [...new Set(tags)],
    ...treeOf(await turnsOf(chat.messages, asText(chat.model))),
  });
}

function turnsOf(entries: unknown, model?: string): Promise<Turn[]> {
  return Promise.all(
    asRecords(entries).map(async (entry): Promise<Turn> => {
      if (NOT_SAID.test(asText(entry.type) ?? '')) return HIDDEN;
      if (entry.type === 'tm_multi_responses') {
        const replies = asRecords(entry.responses).map((each) => turnsOf(each.messages, asText(each.model)));
        return { ways: await Promise.all(replies), chosen: 0 };
      }
      // Each is an earlier wording of this prompt, with all that followed it.
      const earlier = asRecords(entry.threads).map(({ userMessageContent: content, createdAt, messages }) =>
        turnsOf([{ role: 'user', content, createdAt }, ...asRecords(messages)], model),
      );
      return { ways: [...(await Promise.all(earlier)), [await readMessage(entry, model)]] };
    }),
  );
}
