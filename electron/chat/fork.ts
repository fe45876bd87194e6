import { readFile } from 'node:fs/promises';
import { pickBy } from 'es-toolkit';
import type { Attachment, Chat, Message } from '#shared/chat/schema';
import { pathTo } from '#shared/chat/tree';
import { intactSummaries } from '#shared/context/summaries';
import { attachmentPath, storeAttachment } from '../library/attachments';
import type { Library } from '../library/library';
import { newChat } from '../library/new-chat';
import { createChat, readChat } from '../library/save';
import { originsOf } from '../search/links';
import type { ChatStore } from './store';

const SUFFIX = ' (fork)';

type Store = Pick<ChatStore, 'create' | 'readAttachment' | 'saveAttachment'>;

/** Fills a new chat with the messages that lead up to `last`, and copies of their files. Returns its id. */
async function fork(source: Chat, last: string, chat: Chat, store: Store): Promise<string> {
  const path = pathTo(source.messages, last);
  if (path.length === 0) throw new Error('That message is no longer in this chat.');

  async function copy({ file, ...attachment }: Attachment): Promise<Attachment> {
    // A file that has gone missing leaves its name and text behind.
    const bytes = file && (await store.readAttachment(source.id, file).catch(unlessMissing));
    return bytes ? { ...attachment, file: await store.saveAttachment(chat.id, file, bytes) } : attachment;
  }

  const messages: Message[] = [];
  for (const { source_hash, ...message } of path) {
    if (message.attachments) message.attachments = await Promise.all(message.attachments.map(copy));
    messages.push(message);
  }
  const focus = path.some(({ id }) => id === source.focus?.after) ? source.focus : undefined;
  const intact = new Set(intactSummaries(source.summaries ?? [], path).map(({ id }) => id));
  const summaries = intact.size > 0 ? source.summaries?.filter(({ id }) => intact.has(id)) : undefined;
  const kept = pickBy(
    { project: source.project, tags: source.tags, private: source.private, focus, summaries },
    Boolean,
  );
  await store.create({ ...chat, ...kept, origins: [source.id, ...originsOf(source)], messages, leaf: last });
  return chat.id;
}

function emptyFork({ title, settings }: Chat): Chat {
  return newChat(title.endsWith(SUFFIX) ? title : title + SUFFIX, settings);
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

export async function forkInLibrary(library: Library, id: string, last: string): Promise<string> {
  const source = await readChat(library, id);
  return fork(source, last, emptyFork(source), {
    create: (chat) => createChat(library, chat),
    readAttachment: (chat, file) => readFile(attachmentPath(library.root, chat, file)),
    saveAttachment: (chat, name, bytes) => storeAttachment(library, chat, name, bytes),
  });
}

/** The fork of a temporary chat is temporary too. */
export function forkTemporary(store: ChatStore, source: Chat, last: string): Promise<string> {
  const chat = emptyFork(source);
  store.markTemporary(chat.id);
  return fork(source, last, chat, store);
}
