import { attempt } from 'es-toolkit';
import { asList, asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { backupReader, rowsById, treeOf } from '../reading/many-chats';
import { fileBeside, loaderOf } from '../reading/neighbours';
import { parseJson } from '../reading/parse-json';
import { fenced, imageAt, namedFile, spokenBy, wordsIn } from '../reading/parts';
import type { Source, SourceAttachment, SourceMessage } from '../reading/reader';
import { asTime } from '../reading/times';

/** The app's state is JSON inside JSON inside JSON. */
const unpacked = (value: unknown): Loose =>
  asRecord(typeof value === 'string' ? attempt(() => parseJson(value))[1] : value);

export const cherryStudio = backupReader(
  'a Cherry Studio backup',
  (record) => 'localStorage' in record && 'indexedDB' in record,
  function* ({ localStorage, indexedDB }, source) {
    const state = unpacked(unpacked(asRecord(localStorage)['persist:cherry-studio']).assistants);
    const assistants = [asRecord(state.defaultAssistant), ...asRecords(state.assistants)];
    const named = rowsById(assistants.flatMap(({ topics }) => topics));
    const blocks = rowsById(asRecord(indexedDB).message_blocks);
    for (const { id, messages } of asRecords(asRecord(indexedDB).topics)) {
      const topic = named.get(id) ?? {};
      // The replies to one prompt, from several models or tries, share an `askId`.
      const turns = Map.groupBy(
        asRecords(messages),
        (entry) => (entry.role !== 'user' && entry.askId) || entry,
      );
      const forks = [...turns.values()].map((versions) => {
        const chosen =
          versions.find(({ useful }) => useful) ?? versions.find(({ foldSelected }) => foldSelected);
        return {
          ways: versions.map((entry) => [readMessage(entry, blocks, source)]),
          chosen: chosen ? versions.indexOf(chosen) : 0,
        };
      });
      yield {
        agent: 'cherry-studio',
        sourceId: asText(id),
        title: asText(topic.name),
        date: asTime(topic.createdAt),
        updated: asTime(topic.updatedAt),
        pinned: topic.pinned === true,
        ...treeOf(forks),
      };
    }
  },
);

function readMessage(entry: Loose, allBlocks: Map<unknown, Loose>, source: Source): SourceMessage {
  const blocks = asRecords(asList(entry.blocks).map((id) => allBlocks.get(id)));
  const pieces = blocks.flatMap(({ type, content, language }) => {
    if (type === 'code') return fenced(wordsIn(content), asText(language));
    return type === 'main_text' ? wordsIn(content) : [];
  });
  // Older backups have no blocks.
  const text = pieces.filter(Boolean).join('\n\n') || wordsIn(entry.content);
  const files = asRecords([entry.files, blocks.map(({ file }) => file)].flat());
  return spokenBy(entry.role, text, {
    model: asText(asRecord(entry.model).id ?? entry.modelId),
    id: asText(entry.id),
    time: asTime(entry.createdAt),
    attachments: [
      ...files.map((file) => attachmentOf(file, source)),
      ...blocks.flatMap(({ type, file, url }) => (type === 'image' && !file ? imageAt(url) : [])),
    ],
  });
}

function attachmentOf({ id, ext, name, origin_name }: Loose, source: Source): SourceAttachment {
  const file = fileBeside(source, `Data/Files/${asText(id)}${asText(ext)}`);
  return { ...namedFile(origin_name ?? name), load: file && loaderOf(file) };
}
