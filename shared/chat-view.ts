import { sumBy } from 'es-toolkit';
import { hasChanged, type Run, runsOf } from './chat/describe-actions';
import type { Chat, ChatHead, Message } from './chat/schema';
import { type Outline, outlineOf } from './context/outline';

/** Everything that a window needs to open a chat, except the text, which it fetches a page at a time. */
export interface ChatView {
  head: ChatHead;
  outline: Outline;
  totals: Totals;
  /** Its agent changed a file. */
  hasChanges?: true;
  /** It is in memory alone, and nothing about it may be written anywhere. */
  isTemporary?: true;
}

/** A message as the index stores it and a window shows it. An inline image's `data` is left empty. */
export type ShownMessage = Omit<
  Message,
  'extra' | 'provider_state' | 'source_hash' | 'marked_at' | 'set_at' | 'replaces' | 'actions'
> & {
  /** In place of its actions, which are fetched when one of these is opened. */
  runs?: Run[];
};

/** One line of a list of chats. */
export interface ChatRow {
  id: string;
  title: string;
  date: string;
  updated: string;
  agent: string;
  project: string | null;
  /** On the active branch. */
  messages: number;
}

export function viewOf(chat: Chat): ChatView {
  const { messages, leaf, damaged, extra, summaries, removed, ...head } = chat;
  return {
    head,
    outline: outlineOf(chat),
    totals: totalsOf(messages),
    ...(messages.some(({ actions }) => actions?.some(hasChanged)) && { hasChanges: true }),
  };
}

export function shownMessage(message: Message): ShownMessage {
  const { extra, provider_state, source_hash, marked_at, set_at, replaces, actions, ...shown } = message;
  if (shown.images)
    shown.images = shown.images.map((image) => (image.is_url ? image : { ...image, data: '' }));
  return actions ? { ...shown, runs: runsOf(actions) } : shown;
}

/** What a chat's replies have used, on every branch. */
export interface Totals {
  tokens: number;
  /** In US dollars. */
  cost: number;
  /** The size of the latest request, and where it went. */
  last?: { provider: string; model: string; input: number };
}

export function totalsOf(messages: Message[]): Totals {
  const { provider, model, usage } = messages.findLast((message) => message.usage?.input) ?? {};
  return {
    tokens: sumBy(messages, (message) => (message.usage?.input ?? 0) + (message.usage?.output ?? 0)),
    cost: sumBy(messages, (message) => message.usage?.cost ?? 0),
    ...(provider && model && usage?.input && { last: { provider, model, input: usage.input } }),
  };
}
