// The parts of a chat that not everyone may see. Who may is decided in `electron/store/privacy/visibility.ts`.
import { uniq } from 'es-toolkit';
import { excerptsIn, sourceOf, withoutExcerpts } from './excerpts';
import { linkedMessage } from './message-link';
import type { Chat, Message } from './schema';
import { activePath } from './tree';

type Said = Pick<Message, 'role' | 'content' | 'name' | 'sources' | 'attachments'>;

/** It stands in a quotation's place, so that the call still has a result. */
export const LEFT_OUT = '[What this call found in other chats is left out.]';

/** How the answers of Backscroll's own tools begin. Their names would not do: a client may change those. */
const ANSWER =
  /^(\[?\{("results":\[\{)?"id":"[0-9a-f]{16}","(title|kind|message)":|# Working context from Backscroll\n)/;
/** In JSON, or shortened in a brief. */
const NAMED_CHAT = /(?<="id":")[0-9a-f]{16}(?=")|(?<= · id )[0-9a-f]{8}$/gm;

/** Whether it is a tool's result that copies other chats. */
export function isQuotation(message: Said): boolean {
  const { role, content, name } = message;
  return role === 'tool' && (ANSWER.test(content) || (name === 'read_past_chat' && content.startsWith('# ')));
}

/** The ids of the chats that it copies, or their first eight characters. */
export function quotedChats(message: Said): string[] {
  if (!isQuotation(message)) return uniq(excerptsIn(message).flatMap((file) => sourceOf(file)?.chat ?? []));
  const linked = message.sources?.flatMap(({ url }) => linkedMessage(url)?.chat ?? []);
  return uniq(linked?.length ? linked : (message.content.match(NAMED_CHAT) ?? []));
}

/** Its sources go too, since they hold titles. */
export function withoutQuotation({ sources, ...message }: Message): Message {
  return { ...message, content: LEFT_OUT };
}

/**
 * For each message of a branch that quotes other chats, the one provider that may read them. A call's result was
 * allowed for the provider that made the call, and a prompt's passages were chosen for the one that answered it.
 */
export function quotedFor(messages: Message[]): (string | undefined)[] {
  let caller: string | undefined;
  return messages.map((message, position) => {
    if (message.role === 'assistant') caller = message.provider;
    if (!isQuotation(message) && excerptsIn(message).length === 0) return undefined;
    return message.role === 'user' ? messages[position + 1]?.provider : caller;
  });
}

/** A branch without what it quotes for other providers. */
export function withoutOthersQuotations(messages: Message[], provider?: string): Message[] {
  const readers = quotedFor(messages);
  return messages.map((message, position) => {
    if (!readers[position] || readers[position] === provider) return message;
    return isQuotation(message) ? withoutQuotation(message) : withoutExcerpts(message, () => true);
  });
}

/** The ids of the messages of excluded exchanges, on every branch, and of the earlier versions of those. */
export function excludedIn(chat: Chat): Set<string> {
  if (!chat.messages.some(({ excluded }) => excluded)) return new Set();
  const openers = new Map<string | null, Message>();
  for (const message of chat.messages)
    openers.set(message.id, (message.role !== 'user' && openers.get(message.parent)) || message);
  const marked = new Set(chat.messages.flatMap(({ id, excluded }) => (excluded && openers.get(id)) || []));
  const places = new Set([...marked].map(({ parent }) => parent));
  const showing = new Set(activePath(chat));
  const isExcluded = (opener?: Message): boolean =>
    !!opener && (marked.has(opener) || (places.has(opener.parent) && !showing.has(opener)));
  return new Set(chat.messages.flatMap(({ id }) => (isExcluded(openers.get(id)) ? id : [])));
}

/** A title is made from the first exchange, unless the user wrote it. A model's is dated at the chat's start. */
export function isTitleExcluded({ messages, set_at, date }: Chat, excluded: Set<string>): boolean {
  if (excluded.size === 0 || (set_at?.title && set_at.title !== date)) return false;
  const afterPrompt = new Set<string | null>();
  return messages.some(({ id, parent, role }) => {
    if (role === 'user' || afterPrompt.has(parent)) afterPrompt.add(id);
    return excluded.has(id) && !afterPrompt.has(parent);
  });
}
