import { coded } from '#shared/base/errors';
import { isRecord } from '#shared/base/json';
import { withinLevel } from '#shared/chat/actions';
import { type Chat, chatFields, type Message, messageFields, type Role } from '#shared/chat/schema';
import { titleFrom } from '#shared/chat/title';
import { parentsFirst, splitBranches } from '#shared/chat/tree';
import { ROLES } from '#shared/search-operators';
import { hashOf } from '../../system/hash';
import { readFields, writeFields } from './fields';
import { FORMAT } from './new-chat';

/** The id of a message that came without one. */
export function derivedMessageId(parent: string | null, role: Role, text: string): string {
  return hashOf(parent ?? '', role, text);
}

/** Turns a parsed chat file, ours or YAICLI's, into a tree. `fallback` fills what the file leaves out. */
export function decodeChat(file: unknown, fallback: { id: string; date: string }): Chat {
  if (!isRecord(file) || !Array.isArray(file.history)) throw coded('noHistory');
  const { format, history, branches, ...rest } = file;
  if (format !== undefined && format !== FORMAT) {
    throw coded('formatTooNew', { format: JSON.stringify(format) });
  }
  if (branches != null && !Array.isArray(branches)) throw coded('branchesNotList');

  const fields = readFields(rest, chatFields);
  const { messages, leaf, damaged } = decodeMessages(history, branches ?? [], new Set(fields.removed));
  const date = fields.date ?? fallback.date;
  // The first release carries the level along, but merges actions back in.
  return withinLevel({
    ...fields,
    id: fields.id ?? fallback.id,
    kind: fields.kind ?? 'chat',
    title: fields.title ?? titleFrom(messages.find(({ role }) => role === 'user')?.content ?? ''),
    date,
    updated: fields.updated ?? date,
    agent: fields.agent ?? 'yaicli',
    messages,
    leaf,
    ...(damaged.length > 0 && { damaged }),
  });
}

function decodeMessages(
  history: unknown[],
  branches: unknown[],
  removed: Set<string>,
): Required<Pick<Chat, 'messages' | 'leaf' | 'damaged'>> {
  const messages = new Map<string, Message>();
  const damaged: NonNullable<Chat['damaged']> = [];
  let previous: string | null = null;

  const add = (entry: unknown, namesItsParent: boolean): void => {
    const { id, parent, role: roleName, content = null, ...rest } = isRecord(entry) ? entry : {};
    const role = ROLES.find((known) => typeof roleName === 'string' && known === roleName.toLowerCase());
    if (!role || (content !== null && typeof content !== 'string')) {
      damaged.push({ after: previous, entry });
      return;
    }
    const namedParent = typeof parent === 'string' ? parent : null;
    const message: Message = {
      id: typeof id === 'string' ? id : '',
      parent: namesItsParent ? namedParent : previous,
      role,
      content: content ?? '',
      ...readFields(rest, messageFields),
    };
    message.id ||= derivedMessageId(message.parent, role, message.content);
    // Copying an entry by hand copies its id, and one that is put back must not be removed again.
    while (messages.has(message.id) || removed.has(message.id))
      message.id = hashOf(message.id, previous ?? '');
    messages.set(message.id, message);
    previous = message.id;
  };

  for (const entry of history) add(entry, false);
  const leaf = previous;
  for (const entry of branches) add(entry, true);
  const all = [...messages.values()];
  return { messages: branches.length > 0 ? parentsFirst(all) : all, leaf, damaged };
}

/** The chat file as a value, ready for `JSON.stringify`. */
export function encodeChat(chat: Chat): Record<string, unknown> {
  const { history, branches } = splitBranches(chat);
  const damaged = Map.groupBy(chat.damaged ?? [], ({ after }) => after);
  const damagedAfter = (id: string | null): unknown[] => damaged.get(id)?.map(({ entry }) => entry) ?? [];
  const entries = (messages: Message[], nameParents: boolean): unknown[] =>
    messages.flatMap((message) => [
      {
        role: message.role,
        content: message.content,
        id: message.id,
        parent: nameParents ? message.parent : undefined,
        ...writeFields(message, messageFields),
      },
      ...damagedAfter(message.id),
    ]);
  return {
    format: FORMAT,
    title: chat.title,
    ...writeFields(chat, chatFields),
    history: [...damagedAfter(null), ...entries(history, false)],
    branches: branches.length > 0 ? entries(branches, true) : undefined,
  };
}

export function chatFileText(chat: Chat): string {
  return `${JSON.stringify(encodeChat(chat), null, 2)}\n`;
}
