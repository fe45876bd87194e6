import { asRecord, asText, type Loose } from '#shared/base/json';
import { fileBeside, jsonIn } from '../reading/neighbours';
import { imagesIn, namedFile, speakerOf, spokenBy, wordsIn } from '../reading/parts';
import type { PartReader, SourceMessage } from '../reading/reader';
import { asTime } from '../reading/times';
import { toChat } from '../reading/to-chat';

/** Jan lists a prompt's documents at the end of its text. */
const FILE_LIST = /\n\[ATTACHED_FILES\]\n((?:- .*\n)*)\[\/ATTACHED_FILES\]\s*$/;
const FILE_NAME = /, name: (.+?)(?:, (?:type|size|chunks|mode): |$)/gm;

export const jan: PartReader = {
  recognises: (record) => record.object === 'thread.message' || ('thread_id' in record && 'role' in record),

  async *read(records, source) {
    const thread = asRecord(await jsonIn(fileBeside(source, 'thread.json')));
    for (const [sourceId, entries] of Map.groupBy(records, (record) => asText(record.thread_id))) {
      // A message that is written again replaces its earlier self.
      const latest = new Map(entries.map((entry) => [entry.id ?? entry, entry]));
      yield toChat(
        {
          agent: 'jan',
          sourceId,
          title: asText(thread.title),
          project: asText(asRecord(asRecord(thread.metadata).project).name),
          messages: [...latest.values()].map((entry) =>
            readMessage(entry, asText(asRecord(thread.model).id)),
          ),
        },
        source,
      );
    }
  },
};

function readMessage(entry: Loose, threadModel?: string): SourceMessage {
  const text = wordsIn(entry.content);
  const list = speakerOf(entry.role) === 'user' ? FILE_LIST.exec(text) : null;
  const files = [...(list?.[1] ?? '').matchAll(FILE_NAME)].map(([, name]) => namedFile(name));
  return spokenBy(entry.role, list ? text.slice(0, list.index).trimEnd() : text, {
    id: asText(entry.id),
    time: asTime(entry.created_at ?? entry.created),
    model: asText(entry.model) ?? threadModel,
    attachments: [...imagesIn(entry.content), ...files],
  });
}
