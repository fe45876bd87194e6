import { z } from 'zod';
import { coded } from '#shared/base/errors';
import type { Chat, Message } from '#shared/chat/schema';
import { branchThrough } from '#shared/chat/tree';
import { withActionsInText } from '../../formats/writers/actions';
import { listMarks, onlyMatch } from '../../store/index/list';
import { loadChat } from '../../store/library/index-files';
import type { Library } from '../../store/library/library';
import { seenBy, titleWithoutSecrets, visibilityOf, wordsOf } from '../../store/privacy/visibility';
import { label, pageOf, shortLine } from './bounded';

/** About what a message's other fields take. */
const MESSAGE_OVERHEAD = 100;

export const readInput = z.strictObject({
  id: z.string().max(64).describe("A chat's id, or enough of its start to be unique."),
  message: z.string().optional().describe("Start at this message, such as a search result's, on its branch."),
  start: z.int().min(0).optional().describe('Start at this position, counting messages from 0.'),
  offset: z.int().min(0).default(0).describe('Characters to skip in the first message.'),
  budget: z.int().min(500).max(32_000).default(12_000).describe('The most characters in a page.'),
  actions: z
    .boolean()
    .optional()
    .describe('Also what a coding agent did: its files, commands, diffs and output.'),
});

type PageRequest = Omit<z.infer<typeof readInput>, 'id'>;
type Row = Pick<Message, 'id' | 'role' | 'time' | 'content'> & { position: number };

export async function readChatPage(
  library: Library,
  input: z.infer<typeof readInput>,
  confinedTo?: string,
): Promise<object> {
  const prefix = input.id.trim();
  const chat = visibleChat(library, prefix, confinedTo, input.actions);
  // A chat that is hidden gets the same answer as one that does not exist.
  if (!chat) return onlyMatch(prefix, []) as never;
  const { rows, total, next } = await pageIn(chat, input);
  return {
    id: chat.id,
    kind: chat.kind,
    title: shortLine(await titleWithoutSecrets(chat)),
    date: chat.date,
    agent: await label(chat.agent),
    project: chat.project ? await label(chat.project) : null,
    total,
    messages: rows.map(({ id, ...row }) => row),
    next: next && {
      id: chat.id,
      message: input.message,
      start: next.position,
      offset: next.offset,
      actions: input.actions,
    },
  };
}

/** As an agent may see it. The file has the last word: an editor may have changed it since it was indexed. */
export function visibleChat(
  library: Library,
  prefix: string,
  confinedTo?: string,
  withActions = false,
): Chat | undefined {
  const ids = listMarks(library.index, { prefix })
    .filter(visibilityOf(library, confinedTo).shows)
    .map(({ id }) => id);
  const chat = ids.length > 0 ? loadChat(library, onlyMatch(prefix, ids))?.chat : undefined;
  if (chat && withActions) chat.messages = chat.messages.map(withActionsInText);
  return chat && seenBy(library, 'agent', chat, confinedTo);
}

/** A page of one branch of a visible chat, and where the following one starts. */
export async function pageIn(
  chat: Chat,
  { message, start, offset, budget: room }: PageRequest,
): Promise<{ rows: Row[]; total: number; next?: { id: string; position: number; offset: number } }> {
  const branch = branchThrough(chat, message).filter(({ excluded }) => !excluded);
  let position = message ? branch.findIndex(({ id }) => id === message) : 0;
  if (position < 0) throw coded('noSuchMessage');
  position = start ?? position;

  const rows: Row[] = [];
  for (const each of branch.slice(position)) {
    const text = await wordsOf(each);
    room -= MESSAGE_OVERHEAD;
    if (rows.length > 0 && text.length > room) break;
    const content = pageOf(text, offset, room);
    rows.push({ id: each.id, position, role: each.role, time: each.time, content });
    room -= content.length;
    offset += content.length;
    if (offset < text.length) break;
    position++;
    offset = 0;
  }
  const following = branch[position];
  return { rows, total: branch.length, next: following && { id: following.id, position, offset } };
}
