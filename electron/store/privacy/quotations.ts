// When a model looks up past chats, or a prompt carries passages of them, their words are copied into the asking
// chat. These follow their source.

import { statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { sourceOf, withoutExcerpts } from '#shared/chat/excerpts';
import type { Chat, Message } from '#shared/chat/schema';
import { pathTo } from '#shared/chat/tree';
import { isQuotation, LEFT_OUT, quotedChats, withoutQuotation } from '#shared/chat/withheld';
import { withSummaryChanged } from '#shared/context/summaries';
import { entriesOf, stampOf, writeDurably } from '../../system/files';
import { chatFileText } from '../chats/codec';
import { withErasure } from '../chats/erasure';
import { chatsQuoting, holdsQuotations } from '../index/links';
import { readChatFile } from '../library/chat-file';
import { loadChat } from '../library/index-files';
import type { Library, Locked } from '../library/library';
import { writeOne } from '../library/save';

/** The chats that a message copies, as `quotedChats` names them. The first release also quoted quotations. */
export function sourcesOf(library: Library, message: Message): string[] {
  return sourcesAmong(message, (id) =>
    holdsQuotations(library.index, id) ? loadChat(library, id)?.chat.messages : undefined,
  );
}

/** The same, for chats that are not the library's own. */
export function sourcesAmong(message: Message, messagesOf: (id: string) => Message[] | undefined): string[] {
  if (!isQuotation(message)) return quotedChats(message);
  const sources = new Set<string>();
  // A map is walked as it grows.
  const quotations = new Map([[message.id, message]]);
  for (const outer of quotations.values()) {
    const text = outer.content + JSON.stringify(outer.sources);
    const holdsResults = /\n\ntool: |"role":"tool"/.test(text);
    for (const id of quotedChats(outer)) {
      sources.add(id);
      for (const inner of messagesOf(id)?.filter(isQuotation) ?? [])
        if (holdsResults || text.includes(inner.id)) quotations.set(inner.id, inner);
    }
  }
  return [...sources];
}

/** The eraser. Of the library's chats it reads only those that the index knows to quote these. */
export async function eraseQuotations(library: Locked, chats: Chat[]): Promise<void> {
  const { root, index } = library;
  const erased = new Set(chats.flatMap(({ id }) => [id, id.slice(0, 8)]));
  const quoting = new Set(chats.flatMap(({ id }) => chatsQuoting(index, id)));
  for (const id of quoting) for (const other of chatsQuoting(index, id)) quoting.add(other);
  const goingIn = (chat?: Chat): string[] =>
    chat?.messages.flatMap((each) =>
      sourcesOf(library, each).some((id) => erased.has(id)) ? each.id : [],
    ) ?? [];

  // The furthest from the source first, since the way to them leads through the others.
  for (const path of trashQuoting(library, (id) => erased.has(id) || quoting.has(id))) {
    const chat = readChatFile({ root }, path)?.chat;
    const going = goingIn(chat);
    if (!chat || going.length === 0) continue;
    // The Trash is listed by the files' times.
    const { atime, mtime } = statSync(join(root, path));
    await writeDurably(join(root, path), chatFileText(erasedFrom(chat, going, erased)));
    utimesSync(join(root, path), atime, mtime);
  }
  const plans = [...quoting].map((id) => ({ id, going: goingIn(loadChat(library, id)?.chat) }));
  for (const { id, going } of plans.filter((plan) => plan.going.length > 0).reverse())
    await writeOne(library, { id, apply: (chat) => chat && erasedFrom(chat, going, erased) });
}

export function erasedFrom(chat: Chat, going: string[], sources: Set<string>): Chat {
  const messages = chat.messages.map((each) =>
    going.includes(each.id) && isQuotation(each)
      ? withErasure(withoutQuotation(each), each)
      : withoutExcerpts(each, (file) => sources.has(sourceOf(file)?.chat ?? ''), { erased: true }),
  );
  // A summary lapses when its messages change, but its text would stay in the file.
  const lapsed = chat.summaries?.filter(({ covers }) =>
    covers.some(({ to }) => pathTo(messages, to).some(({ id }) => going.includes(id))),
  );
  return (lapsed ?? []).reduce<Chat>(
    (each, { id }) => withSummaryChanged(each, id, { text: LEFT_OUT }, new Date().toISOString()),
    { ...chat, messages },
  );
}

/** The Trash is not indexed, and is erased a group at a time. This keeps each file from being read for each group. */
const inTrash = new WeakMap<Library, Map<string, { stamp: string | null; quoted: string[] }>>();

function trashQuoting(library: Library, isWanted: (id: string) => boolean): string[] {
  const { root } = library;
  const files = entriesOf(join(root, 'trash')).map(({ name }) => {
    const path = `trash/${name}`;
    const [stamp, known] = [stampOf(join(root, path)), inTrash.get(library)?.get(path)];
    if (known?.stamp === stamp) return [path, known] as const;
    return [
      path,
      { stamp, quoted: readChatFile({ root }, path)?.chat?.messages.flatMap(quotedChats) ?? [] },
    ] as const;
  });
  inTrash.set(library, new Map(files));
  return files.flatMap(([path, { quoted }]) => (quoted.some(isWanted) ? path : []));
}
