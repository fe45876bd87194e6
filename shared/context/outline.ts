import type { Chat, Message, Role } from '../chat/schema';
import { activePath, pathTo } from '../chat/tree';
import { quotedFor } from '../chat/withheld';
import { intactSummaries, type OutlineSummary } from './summaries';
import { messageTokens } from './tokens';

export interface OutlineEntry {
  id: string;
  role: Role;
  tokens: number;
  excluded?: true;
  pinned?: true;
  /** This message and its alternatives, oldest first. Absent when it has none. */
  versions?: string[];
  /** It quotes other chats, which only this provider is sent. */
  quotedFor?: string;
}

/** The active branch without its text: enough to decide, draw and price the next request. */
export interface Outline {
  messages: OutlineEntry[];
  /** How many messages precede the focus. */
  focus: number;
  /** The oldest first. */
  summaries?: OutlineSummary[];
  hasUndoneSummary?: true;
}

export function outlineOf(chat: Chat): Outline {
  const path = activePath(chat);
  const siblings =
    path.length < chat.messages.length ? Map.groupBy(chat.messages, (m) => m.parent) : undefined;
  const readers = quotedFor(path);
  const messages = path.map((message, position) => {
    const entry: OutlineEntry = { id: message.id, role: message.role, tokens: messageTokens(message) };
    if (message.excluded) entry.excluded = true;
    if (message.pinned) entry.pinned = true;
    if (readers[position]) entry.quotedFor = readers[position];
    const versions = siblings?.get(message.parent) ?? [];
    if (versions.length > 1) entry.versions = versions.toSorted(oldestFirst).map(({ id }) => id);
    return entry;
  });
  return {
    messages,
    focus: focusPosition(chat, path),
    ...(chat.summaries && { summaries: intactSummaries(chat.summaries, path) }),
    ...(chat.summaries?.at(-1)?.undone && { hasUndoneSummary: true }),
  };
}

/** Whether any of the messages to `send` quotes other chats, and will go to this provider without them. */
export function losesQuotations({ messages }: Outline, send: string[], provider: string): boolean {
  return messages.some(({ id, quotedFor }) => quotedFor && quotedFor !== provider && send.includes(id));
}

/** The order must not depend on which version is active, or the arrows between them would shuffle. */
export function oldestFirst(a: Pick<Message, 'id' | 'time'>, b: typeof a): number {
  return Date.parse(a.time ?? '') - Date.parse(b.time ?? '') || a.id.localeCompare(b.id);
}

/** A focus that was set on another branch holds up to the point where the two part. */
function focusPosition(chat: Chat, path: Message[]): number {
  const leftOut = pathTo(chat.messages, chat.focus?.after ?? null);
  const parting = leftOut.findIndex((message, position) => message !== path[position]);
  return parting < 0 ? leftOut.length : parting;
}
