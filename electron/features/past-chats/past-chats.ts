// A chat's model reads the other chats as any agent does. These put the answers in the form that it is given.
import { uniqBy } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import { dayOf } from '#shared/chat/excerpts';
import { messageLink } from '#shared/chat/message-link';
import type { ToolResult } from '../../models/request/tool';
import type { Library } from '../../store/library/library';
import { titleWithoutSecrets } from '../../store/privacy/visibility';
import { shortLine } from './bounded';
import { pageIn, visibleChat } from './read-chat';
import { recall } from './recall';

const MOST_TOKENS = 3000;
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

/** A line of JSON for each passage, which is how `isQuotation` knows it. */
export async function searchPastChats(
  library: Library,
  { from, longest }: PastChatRequest,
  question: string,
): Promise<ToolResult> {
  const found = await recall(library, {
    question,
    except: from,
    namesSpeaker: true,
    budget: Math.min(MOST_TOKENS, longest / 5),
  });
  let room = longest;
  const rows = found.flatMap(({ id, message, title, date, text }) => {
    const line = JSON.stringify({ id, message, title, date: dayOf(date), text });
    room -= line.length + 1;
    return room < 0 ? [] : { line, id, url: messageLink(id, message), title };
  });
  if (rows.length === 0) return { content: 'No past chat matches. Ask in other words.' };
  return {
    content: rows.map(({ line }) => line).join('\n'),
    sources: uniqBy(rows, ({ id }) => id).map(({ url, title }) => ({ url, title })),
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
