// A chat's model reads the other chats as any agent does. These put the answers in the form that it is given.
import { coded } from '#shared/base/errors';
import { messageLink } from '#shared/chat/message-link';
import type { ToolResult } from '../../models/request/tool';
import type { Library } from '../../store/library/library';
import { titleWithoutSecrets } from '../../store/privacy/visibility';
import { shortLine } from './bounded';
import { pageIn, visibleChat } from './read-chat';
import { searchHistory } from './search-history';

const MOST_HITS = 8;
/** For a title, and the line that says how to go on. */
const FRAME = 300;
const LONGEST_TITLE = 120;

export interface PastChatRequest {
  /** The chat that asks. It cannot find itself, which would bring back what is out of focus. */
  from: string;
  /** In characters. */
  longest: number;
}

export interface PastChatPage {
  id: string;
  message?: string;
  offset?: number;
}

export async function searchPastChats(
  library: Library,
  { from }: PastChatRequest,
  query: string,
): Promise<ToolResult> {
  const { results } = await searchHistory(library, { query, limit: MOST_HITS + 1, offset: 0 });
  const rows = results
    .filter(({ id }) => id !== from)
    .slice(0, MOST_HITS)
    .map(({ id, message, title, updated, snippet }) => ({
      id,
      message,
      title: title.slice(0, LONGEST_TITLE),
      date: updated.slice(0, 10),
      excerpt: snippet,
    }));
  if (rows.length === 0) return { content: 'No past chat matches. Try fewer or other words.' };
  return {
    content: rows.map((row) => JSON.stringify(row)).join('\n'),
    sources: rows.map(({ id, message, title }) => ({ url: messageLink(id, message), title })),
  };
}

/** From a message on, as much as fits. */
export async function readPastChat(
  library: Library,
  { from, longest }: PastChatRequest,
  { id, message, offset = 0 }: PastChatPage,
): Promise<ToolResult> {
  const chat = visibleChat(library, id);
  if (!chat || chat.id === from) throw coded('noSuchPastChat');
  const { rows, next } = await pageIn(chat, { message, offset, budget: Math.max(FRAME, longest - FRAME) });
  const title = shortLine(await titleWithoutSecrets(chat)).slice(0, LONGEST_TITLE);
  const lines = [
    `# ${title} (${chat.updated.slice(0, 10)})`,
    ...rows.flatMap(({ role, content }) => (content ? `${role}: ${content}` : [])),
  ];
  if (next) {
    const place = { message: next.id, offset: next.offset || undefined };
    lines.push(`[There is more. To go on, read with ${JSON.stringify(place)}]`);
  }
  return { content: lines.join('\n\n'), sources: [{ url: messageLink(chat.id, rows[0]?.id), title }] };
}
