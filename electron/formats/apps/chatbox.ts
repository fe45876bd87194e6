// A session holds threads, which share no history, so each is a chat.

import { asList, asRecord, asRecords, asText, type Loose } from '#shared/base/json';
import { backupReader, type Turn, treeOf } from '../reading/many-chats';
import { fileBeside, jsonIn, loaderOf } from '../reading/neighbours';
import { HIDDEN, leftOut, namedFile, speakerOf, spokenBy, wordsIn } from '../reading/parts';
import type { LoadBytes, Source, SourceChat, SourceMessage } from '../reading/reader';
import { asTime } from '../reading/times';
import { toChat } from '../reading/to-chat';
import { headingIn, sectionsOf, textReader } from '../text/sections';

export const isChatboxSession = (record: Loose): boolean =>
  'messageForksHash' in record ||
  [record, ...asRecords(record.threads)].some(({ messages }) =>
    asRecords(messages).some((each) => 'contentParts' in each),
  );
const sessionKeys = (record: Loose): string[] =>
  Object.keys(record).filter((key) => key.startsWith('session:'));

/** One file with every session, or a zip with a file for each. */
export const chatbox = backupReader(
  'a Chatbox backup',
  (record) =>
    ['chat-sessions-list', 'chat-sessions', '__exported_items'].some((key) => key in record) ||
    sessionKeys(record).some((key) => 'messages' in asRecord(record[key])) ||
    isChatboxSession(record),
  async function* (record, source) {
    if (isChatboxSession(record)) return yield* chatsOf(record, await picturesBeside(source));
    const keyed = sessionKeys(record).map((key) => asRecord(record[key]));
    // An upgrade leaves the older list behind.
    const ids = new Set(keyed.map(({ id }) => id));
    const listed = asRecords(record['chat-sessions']).filter(({ id }) => !ids.has(id));
    for (const session of [...keyed, ...listed]) yield* chatsOf(session, () => undefined);
  },
);

type Pictures = (storageKey: unknown) => LoadBytes | undefined;

const indexes = new WeakMap<Loose, Map<unknown, Loose>>();

async function picturesBeside(source: Source): Promise<Pictures> {
  const manifest = asRecord(await jsonIn(fileBeside(source, '../../manifest.json')));
  const keyed = (each: Loose): [unknown, Loose][] =>
    asList(each.originalStorageKeys).map((key) => [key, each]);
  const resources = indexes.get(manifest) ?? new Map(asRecords(manifest.resources).flatMap(keyed));
  indexes.set(manifest, resources);
  return (key) => {
    const resource = resources.get(key);
    const file = resource && fileBeside(source, `../../${asText(resource.path)}`);
    return file && loaderOf(file);
  };
}

function chatsOf(session: Loose, pictures: Pictures): SourceChat[] {
  // The other ways that the chat went on after a message, by that message's id.
  const forks = new Map(Object.entries(asRecord(session.messageForksHash)));
  function turnsOf(entries: unknown): Turn[] {
    return asRecords(entries).flatMap((entry) => {
      const id = asText(entry.id);
      const lists = asRecords(asRecord(forks.get(id ?? '')).lists);
      forks.delete(id ?? '');
      const ways = [...lists.map(({ messages }) => turnsOf(messages)), []];
      return [{ ...readMessage(entry, pictures), id }, { ways }];
    });
  }
  const current = { name: session.threadName, messages: session.messages };
  const threads = asRecords(session.threads);
  return [...threads, current].map(({ name, messages }) => {
    // The current thread gets an id only when it is put away, but its first message keeps one.
    const [sessionId, firstId] = [asText(session.id), asText(asRecords(messages)[0]?.id)];
    return {
      agent: 'chatbox',
      sourceId: sessionId && firstId && `${sessionId}/${firstId}`,
      title: (threads.length > 0 && asText(name)) || asText(session.name),
      pinned: session.starred === true,
      ...treeOf(turnsOf(messages)),
    };
  });
}

function readMessage(entry: Loose, pictures: Pictures): SourceMessage {
  if (entry.isSummary === true) return HIDDEN;
  const text = wordsIn(entry.contentParts) || wordsIn(entry.content);
  const images = asRecords(entry.contentParts).filter(({ type }) => type === 'image');
  return spokenBy(entry.role, text, {
    model: asText(entry.model),
    time: asTime(entry.timestamp),
    attachments: [
      ...[...images, ...asRecords(entry.pictures)].map(({ storageKey }) => ({
        ...namedFile('Image', 'image/*'),
        load: pictures(storageKey),
      })),
      ...asRecords(entry.files).map(({ name, fileType }) => namedFile(name, fileType)),
      ...asRecords(entry.links).map(({ url }) => namedFile(url, 'text/html')),
    ],
  });
}

/** Each message is fenced, with its own fences taken out. Tool calls stand outside the fences. */
export const chatboxMarkdown = textReader(
  (head) => /^# .*\s+## 1\. .*\s+\*\*(system|user|assistant)\*\*:\s+```/.test(head.slice(0, 1000)),
  (whole, source) => {
    const { above, sections: threads } = sectionsOf(whole, /^## \d+\.(.*)$/);
    return threads.map(({ marks: [, name], text }) => {
      const messages = sectionsOf(text, /^\*\*(\w+)\*\*:$/).sections.map(({ marks: [, speaker], text }) => {
        const blocks = Array.from(text.matchAll(/^``` *\n(.*?)\n?^``` *$/gms), ([, block]) => block);
        const files =
          /(?:^|\n)```\n\nAttachments:\n((?:- .*\n?)+)/.exec(text)?.[1]?.match(/(?<=^- ).+/gm) ?? [];
        const [role, content] = [speakerOf(speaker), blocks.join('\n\n')];
        const attachments = files.map((file) => namedFile(file));
        return role ? { role, content, attachments } : leftOut(speaker, content);
      });
      const title = (threads.length > 1 && name?.trim()) || headingIn(above);
      return toChat({ agent: 'chatbox', title, messages }, source);
    });
  },
);
