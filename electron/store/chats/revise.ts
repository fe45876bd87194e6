// Messages that were reworded or taken out leave a record with no text, so that no merge undoes the change.
import { isEqual, union } from 'es-toolkit';
import { CHAT_CHOICES, choose } from '#shared/chat/choices';
import type { Chat, Message } from '#shared/chat/schema';
import { hashOf } from '../../system/hash';

/** What a person reads of a message, as against its place and its marks. */
const BODY = ['role', 'content', 'reasoning', 'attachments', 'images', 'sources', 'tool_calls'] as const;

const hashOfBody = (message: Message): string => hashOf(JSON.stringify(BODY.map((field) => message[field])));

/** `after`, marked as replacing `before` wherever a merge meets that. */
export function reviseMessage(before: Message, after: Message): Message {
  const hash = hashOfBody(before);
  return hash === hashOfBody(after) ? after : { ...after, replaces: [...(before.replaces ?? []), hash] };
}

export function supersedes(message: Message, other: Message): boolean {
  const { replaces = [] } = message;
  // The count tells which is later when an edit has been taken back.
  return replaces.length > (other.replaces?.length ?? 0) && replaces.includes(hashOfBody(other));
}

/** Whatever followed or named one of them moves to the message before it. */
export function removeMessages(chat: Chat, ids: string[]): Chat {
  if (ids.length === 0) return chat;
  const gone = new Set(ids);
  const heirs = new Map<string | null, string | null>();
  const placeOf = (id: string | null): string | null => (heirs.has(id) ? (heirs.get(id) ?? null) : id);
  const messages = chat.messages.flatMap((message) => {
    const parent = placeOf(message.parent);
    if (!gone.has(message.id)) return parent === message.parent ? message : { ...message, parent };
    heirs.set(message.id, parent);
    return [];
  });
  const { focus, ...rest } = chat;
  const after = focus && placeOf(focus.after);
  return {
    ...rest,
    messages,
    leaf: placeOf(chat.leaf),
    removed: union(chat.removed ?? [], ids).sort(),
    ...(after && { focus: { ...focus, after } }),
    ...(chat.damaged && { damaged: chat.damaged.map((each) => ({ ...each, after: placeOf(each.after) })) }),
  };
}

/** Records the messages that an editor reworded or took out on the way from `base` to `chat`. */
export function withHandEdits(base: Chat, chat: Chat): Chat {
  // An old copy that was saved over a newer one lacks messages that nobody chose to remove.
  if (Date.parse(chat.updated) < Date.parse(base.updated)) return chat;
  const missing = new Map(base.messages.map((message) => [message.id, message]));
  const messages = chat.messages.map((message) => {
    const before = missing.get(message.id);
    missing.delete(message.id);
    return before && isHandEdit(before, message) ? reviseMessage(before, message) : message;
  });
  // An entry with a slip in it is still there, and will be mended.
  for (const { entry } of chat.damaged ?? []) missing.delete(Object(entry).id);
  return removeMessages({ ...chat, messages }, [...missing.keys()]);
}

/** Gives a time to the choices made since `base`, for a merge that will not have that to compare with. */
export function withHandChoices(base: Chat, chat: Chat): Chat {
  const changed = CHAT_CHOICES.fields.filter(
    (field) => field !== 'leaf' && !isEqual(base[field], chat[field]),
  );
  const valuesIn = (each: Chat): Partial<Chat> =>
    Object.fromEntries(changed.map((field) => [field, each[field]]));
  return choose(CHAT_CHOICES, { ...chat, ...valuesIn(base) }, valuesIn(chat), chat.updated);
}

/** What was reworded in `chat` while `other` removed it is kept, as another version under a new id. */
export function sparingRewordings(base: Chat, chat: Chat, other: Chat): Chat {
  const removed = new Set(other.removed);
  const before = new Map(base.messages.filter(({ id }) => removed.has(id)).map((each) => [each.id, each]));
  const spared = chat.messages
    .filter((message) => supersedes(message, before.get(message.id) ?? message))
    .map((message) => ({ ...message, id: hashOf(message.id, message.content) }));
  return { ...chat, messages: [...chat.messages, ...spared] };
}

/** A new reading of its source changes `source_hash`, and the app's own changes leave their record. */
function isHandEdit(before: Message, after: Message): boolean {
  return (
    (['source_hash', 'erased', 'replaces'] as const).every((field) => isEqual(before[field], after[field])) &&
    BODY.some((field) => !isEqual(before[field], after[field]))
  );
}
