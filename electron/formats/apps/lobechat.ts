// Older exports hold the app's state and newer ones its tables. Both have one flat list of messages.

import { sortBy } from 'es-toolkit';
import { asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { backupReader, rowsById } from '../reading/many-chats';
import { HIDDEN, joinReplies, speakerOf, spokenBy, wordsIn } from '../reading/parts';
import type { SourceChat, SourceMessage } from '../reading/reader';
import { asTime, isoTime } from '../reading/times';
import { idAtPosition } from '../reading/to-chat';

export const lobeChat = backupReader(
  'a LobeChat export',
  (record) => ('exportType' in record && 'state' in record) || ('schemaHash' in record && 'data' in record),
  function* (record) {
    const tables = asRecord(record.state ?? record.data);
    const [sessions, topics] = [rowsById(tables.sessions), rowsById(tables.topics)];
    const threads = rowsById(tables.threads);
    const entries = sortBy(asRecords(tables.messages), [({ createdAt }) => isoTime(asTime(createdAt)) ?? '']);
    const chats = Map.groupBy(entries, (each) =>
      JSON.stringify([each.sessionId ?? (each.topicId ? null : each.agentId), each.topicId]),
    );
    for (const messages of chats.values()) {
      const [{ id, topicId, sessionId } = {}] = messages;
      const [topic = {}, session = {}] = [topics.get(topicId), sessions.get(sessionId)];
      yield {
        agent: 'lobechat',
        // A session's messages are in no topic until they are saved as one, and then it starts afresh.
        sourceId: asText(id) && `${asText(sessionId) ?? ''}/${asText(topicId ?? id)}`,
        title: asText(topicId ? topic.title : (asRecord(session.meta).title ?? session.title)),
        pinned: Boolean(topic.favorite),
        ...treeIn(messages, threads),
      };
    }
  },
);

/** A thread is a branch from one message. Otherwise the chat is a tree only since prompts have had parents. */
function treeIn(entries: Loose[], threads: Map<unknown, Loose>): Pick<SourceChat, 'messages' | 'leaf'> {
  const known = rowsById(entries);
  const isTree = entries.some((each) => each.role === 'user' && !each.threadId && known.has(each.parentId));
  const ends = new Map<string | undefined, string>();
  const nodes = entries.map((entry, at) => {
    const [id, thread] = [asText(entry.id) ?? idAtPosition(at), asText(entry.threadId)];
    const before = ends.get(thread) ?? threads.get(thread)?.sourceMessageId ?? ends.get(undefined);
    ends.set(thread, id);
    const parent = asText(isTree && known.has(entry.parentId) ? entry.parentId : before) ?? null;
    return { ...readMessage(entry), id, parent };
  });
  return { messages: joinReplies(nodes, () => false), leaf: ends.get(undefined) };
}

function readMessage(entry: Loose): SourceMessage {
  const content = wordsIn(entry.content);
  // It is what the app shows while it waits, and stays if no reply comes.
  if (content === '...' && speakerOf(entry.role) === 'assistant') return HIDDEN;
  const model = asText(entry.model ?? asRecord(entry.extra).fromModel ?? entry.fromModel);
  return spokenBy(entry.role, content, { time: asTime(entry.createdAt), model });
}
