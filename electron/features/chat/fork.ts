import { pickBy } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import type { Attachment, Message } from '#shared/chat/schema';
import { pathTo } from '#shared/chat/tree';
import { intactSummaries } from '#shared/context/summaries';
import { newChat } from '../../store/chats/new-chat';
import { originsOf } from '../../store/index/links';
import type { Chats } from '../../store/temporary-chats';

const SUFFIX = ' (fork)';

/** Fills a new chat with the messages that lead up to `last`, and copies of their files. Returns its id. */
export async function forkChat(store: Chats, id: string, last: string): Promise<string> {
  const source = await store.read(id);
  const chat = newChat(source.title.endsWith(SUFFIX) ? source.title : source.title + SUFFIX, source.settings);
  store.keepLike(chat.id, id);
  const path = pathTo(source.messages, last);
  if (path.length === 0) throw coded('messageGone');

  async function copy({ file, ...attachment }: Attachment): Promise<Attachment> {
    // A file that has gone missing leaves its name and text behind.
    const bytes = file && (await store.readAttachment(source.id, file).catch(unlessMissing));
    return bytes ? { ...attachment, file: await store.saveAttachment(chat.id, file, bytes) } : attachment;
  }

  const messages: Message[] = [];
  // An agent's actions stay with its own chat, where erasing them can find them.
  for (const { source_hash, actions, ...message } of path) {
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

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}
