import { z } from 'zod';
import type { Chat } from '#shared/chat/schema';
import { activePath, leafBelow, pathTo } from '#shared/chat/tree';
import { loadChat } from '../library/index-files';
import type { Library } from '../library/library';
import { onlyMatch } from '../library/resolve-id';
import { type Marks, visibilityOf } from '../memory/visibility';
import { redact } from '../redaction/redact';
import { searchableText } from '../search/passages';
import { label, pageOf } from './bounded';

/** About what a message's other fields take. */
const MESSAGE_OVERHEAD = 100;

export const readInput = z.strictObject({
  id: z.string().max(64).describe("A chat's id, or enough of its start to be unique."),
  message: z.string().optional().describe("Start at this message, such as a search result's, on its branch."),
  start: z.int().min(0).optional().describe('Start at this position, counting messages from 0.'),
  offset: z.int().min(0).default(0).describe('Characters to skip in the first message.'),
  budget: z.int().min(500).max(32_000).default(12_000).describe('The most characters in a page.'),
});

/** A page of one branch. As in search, reasoning and the arguments of tool calls are left out. */
export async function readChatPage(
  library: Library,
  input: z.infer<typeof readInput>,
  confinedTo?: string,
): Promise<object> {
  const chat = visibleChat(library, input.id.trim(), confinedTo);
  const { message } = input;
  let branch = activePath(chat);
  if (message && !branch.some(({ id }) => id === message))
    branch = pathTo(chat.messages, leafBelow(chat.messages, message));
  let position = message ? branch.findIndex(({ id }) => id === message) : 0;
  if (position < 0) throw new Error('That chat has no such message.');
  position = input.start ?? position;

  const messages = [];
  let { offset, budget: room } = input;
  for (const each of branch.slice(position)) {
    const text = await redact(searchableText(each));
    room -= MESSAGE_OVERHEAD;
    if (messages.length > 0 && text.length > room) break;
    const content = pageOf(text, offset, room);
    messages.push({ position, role: each.role, time: each.time, content });
    room -= content.length;
    offset += content.length;
    if (offset < text.length) break;
    position++;
    offset = 0;
  }
  return {
    id: chat.id,
    kind: chat.kind,
    title: await label(chat.title),
    date: chat.date,
    agent: await label(chat.agent),
    project: chat.project ? await label(chat.project) : null,
    total: branch.length,
    messages,
    next: position < branch.length ? { id: chat.id, message, start: position, offset } : undefined,
  };
}

/** A chat that is hidden gets the same answer as one that does not exist. */
function visibleChat(library: Library, prefix: string, confinedTo?: string): Chat {
  const { shows } = visibilityOf(library, confinedTo);
  const ids = library.index
    .all<Marks & { id: string }>(
      "SELECT id, private, project FROM chats WHERE id >= ?1 AND id < ?1 || 'g'",
      prefix.toLowerCase(),
    )
    .filter(shows)
    .map(({ id }) => id);
  const chat = loadChat(library, onlyMatch(prefix, ids))?.chat;
  // The file has the last word: an editor may have changed it since it was indexed.
  if (!chat || !shows(chat)) onlyMatch(prefix, []);
  return chat as Chat;
}
