import { maxBy } from 'es-toolkit';
import { z } from 'zod';
import { coded } from './base/errors';
import { CHAT_CHOICES, choose, MARKS, timeAfter, timeOf } from './chat/choices';
import { withNumbers } from './chat/excerpts';
import {
  type Chat,
  chatSettings,
  type LogEntry,
  type Message,
  type ModelChoice,
  type Summary,
  userFields,
} from './chat/schema';
import { activePath, idsBelow, leafBelow, pathTo } from './chat/tree';
import { exchangesOf } from './context/exchanges';
import { withSummary, withSummaryChanged } from './context/summaries';
import { exchangesToRedo, exchangesToUndo } from './context/undo';

const { title, project, tags, pinned, archived, private: isPrivate } = userFields;

/** The changes that a window or a command may ask for. None of them removes a message. */
export const userEdit = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('set'),
    fields: z.object({ title, project, tags, pinned, archived, private: isPrivate }).partial(),
  }),
  z.object({ type: z.literal('settings'), settings: chatSettings }),
  z.object({ type: z.literal('focus'), after: z.string().nullable() }),
  z.object({ type: z.literal('show-branch'), message: z.string() }),
  z.object({
    type: z.literal('mark'),
    /** Any message of the exchange to mark. */
    message: z.string(),
    marks: z.object({ excluded: z.boolean(), pinned: z.boolean() }).partial(),
  }),
  z.object({ type: z.enum(['undo', 'redo']), count: z.int().positive() }),
  z.object({
    type: z.literal('change-summary'),
    summary: z.string(),
    change: z.object({ text: z.string().regex(/\S/), undone: z.boolean() }).partial(),
  }),
]);

export type UserEdit = z.infer<typeof userEdit>;
export type ChatEdit =
  | UserEdit
  /** Continues the active branch, wherever it ends by now, or stands beside the prompt that it replaces. */
  | { type: 'prompt'; message: Omit<Message, 'parent'>; replaces?: string; withoutImages?: number[] }
  /** A model's title, for a chat that is still called `before` and that the user has not named. */
  | { type: 'suggest-title'; title: string; before: string }
  /** For a chat that has no model yet. It is nobody's choice, so it loses any merge with one. */
  | { type: 'default-model'; model: ModelChoice }
  | { type: 'noted'; message: string; entries: LogEntry[] }
  | { type: 'add-summary'; summary: Summary }
  /** With `isAside`, the chat stays on its branch, unless the message continues that. */
  | { type: 'append'; message: Message; isAside?: boolean };

export function applyEdits(chat: Chat, edits: ChatEdit[], now = new Date().toISOString()): Chat {
  return edits.reduce((each, edit) => applyEdit(each, edit, now), chat);
}

/** Returns the same object when the edit changes nothing. */
export function applyEdit(chat: Chat, edit: ChatEdit, now: string): Chat {
  switch (edit.type) {
    case 'set':
      return setByUser(chat, edit.fields, now);
    case 'settings':
      return setByUser(chat, { settings: { ...chat.settings, ...edit.settings } }, now);
    case 'focus':
      return setByUser(
        chat,
        { focus: edit.after === null ? undefined : { after: idIn(chat, edit.after) } },
        now,
      );
    case 'show-branch':
      if (activePath(chat).some(({ id }) => id === edit.message)) return chat;
      return leaveBranch(chat, lastShownBelow(chat, idIn(chat, edit.message)), now);
    case 'mark':
      return markExchange(chat, edit.message, edit.marks, now);
    case 'undo':
    case 'redo':
      return undoOrRedo(chat, edit.type, edit.count, now);
    case 'add-summary':
      return withSummary(chat, edit.summary);
    case 'change-summary':
      return withSummaryChanged(chat, edit.summary, edit.change, now);
    case 'prompt':
      return addPrompt(chat, edit, now);
    case 'suggest-title':
      if (chat.set_at?.title || chat.title !== edit.before) return chat;
      // Dated at the chat's start, it beats the old title in a merge and loses to any of the user's.
      return choose(CHAT_CHOICES, chat, { title: edit.title }, chat.date);
    case 'default-model':
      return chat.settings?.model ? chat : { ...chat, settings: { ...chat.settings, model: edit.model } };
    case 'noted': {
      const withEntries = (each: Message): Message =>
        each.id === edit.message ? { ...each, noted: [...(each.noted ?? []), ...edit.entries] } : each;
      return { ...chat, messages: chat.messages.map(withEntries) };
    }
    case 'append':
      return append(chat, edit.message, now, edit.isAside);
  }
}

function setByUser(chat: Chat, fields: Partial<Chat>, now: string): Chat {
  const { private: isPrivate, ...others } = fields;
  const changed = choose(CHAT_CHOICES, chat, others, timeAfter(now, [chat.date]));
  if (isPrivate === undefined) return changed;
  // Timed just after the mark that it lifts, so that it cannot lift a later one that it has not seen.
  return choose(CHAT_CHOICES, changed, { private: isPrivate }, isPrivate ? now : chat.date);
}

function addPrompt(chat: Chat, edit: Extract<ChatEdit, { type: 'prompt' }>, now: string): Chat {
  const replaced = chat.messages.find(({ id }) => id === edit.replaces);
  const parent = replaced ? replaced.parent : chat.leaf;
  const prompt = { ...withNumbers(edit.message, () => pathTo(chat.messages, parent)), parent };
  if (!replaced) return append(chat, prompt, now);
  // A window never holds inline images, so a new version takes them from the old one.
  const images = replaced.images?.filter((_, position) => !edit.withoutImages?.includes(position)) ?? [];
  const version = { ...(images.length > 0 && { images }), ...prompt };
  const grown = append(chat, version, now);
  return replaced.pinned ? markExchange(grown, version.id, { pinned: true }, now) : grown;
}

function append(chat: Chat, message: Message, now: string, isAside = false): Chat {
  // A reply recovered from its checkpoint may have been saved already.
  if (chat.messages.some(({ id }) => id === message.id)) return chat;
  // If its prompt was removed by hand meanwhile, the reply is still worth keeping.
  const hasParent = message.parent === null || chat.messages.some(({ id }) => id === message.parent);
  const placed = hasParent ? message : { ...message, parent: chat.leaf };
  const grown = { ...chat, messages: [...chat.messages, placed], updated: timeAfter(now, [chat.updated]) };
  if (placed.parent === chat.leaf) return setLeaf(grown, message.id, now);
  return isAside ? grown : leaveBranch(grown, message.id, now);
}

const setLeaf = (chat: Chat, leaf: string, now: string): Chat => setByUser(chat, { leaf }, now);

/** Notes when the branch was left, so that coming back finds the versions that were chosen on it. */
function leaveBranch(chat: Chat, leaf: string, now: string): Chat {
  const moved = setLeaf(chat, leaf, now);
  if (chat.leaf === null) return moved;
  return { ...moved, set_at: { ...moved.set_at, [`leaf/${chat.leaf}`]: moved.set_at?.leaf ?? now } };
}

/** The end of the branch below a message that was shown last or, if none has been, added last. */
function lastShownBelow({ messages, set_at }: Chat, id: string): string {
  const last = maxBy(idsBelow(messages, id).reverse(), (each) => timeOf(set_at?.[`leaf/${each}`]));
  return leafBelow(messages, last ?? id);
}

/** An exchange's marks are stored on its first message. */
function markExchange(chat: Chat, messageId: string, marks: Partial<Message>, now: string): Chat {
  const path = activePath(chat);
  const position = path.findIndex(({ id }) => id === messageId);
  const exchange = exchangesOf(path).findLast(({ start }) => start <= position);
  if (!exchange) throw coded('messageNotShown');
  return withMarks(chat, [path[exchange.start]], marks, now);
}

function undoOrRedo(chat: Chat, type: 'undo' | 'redo', count: number, now: string): Chat {
  const path = activePath(chat);
  const exchanges = (type === 'undo' ? exchangesToUndo : exchangesToRedo)(chat, count);
  return withMarks(
    chat,
    exchanges.map(({ start }) => path[start]),
    { excluded: type === 'undo' },
    now,
  );
}

function withMarks(
  chat: Chat,
  messages: (Message | undefined)[],
  marks: Partial<Message>,
  now: string,
): Chat {
  const marked = new Set(messages);
  // After every other mark, since redo goes by their order.
  const time = timeAfter(
    now,
    chat.messages.flatMap(({ marked_at }) => marked_at ?? []),
  );
  return {
    ...chat,
    messages: chat.messages.map((each) => (marked.has(each) ? choose(MARKS, each, marks, time) : each)),
  };
}

function idIn(chat: Chat, messageId: string): string {
  if (!chat.messages.some(({ id }) => id === messageId)) throw coded('messageGone');
  return messageId;
}
