import { coded, errorMessage } from '#shared/base/errors';
import { isSameName } from '#shared/base/text';
import type { Chat, UserFields } from '#shared/chat/schema';
import { applyEdit } from '#shared/chat-edit';
import type { Problem } from '#shared/import-report';
import type { OrganiseChange, Organised, OrganiseStep } from '#shared/ipc/organise';
import type { Library } from './library';
import { changeEach } from './save';

/** Pins, archives, tags or moves any number of chats. One that fails does not stop the others. */
export async function organiseChats(library: Library, steps: OrganiseStep[]): Promise<Organised> {
  const undo = new Map<string, OrganiseStep>();
  const failures: string[] = [];
  const now = new Date().toISOString();

  for (const { ids, change } of steps) {
    const apply = (chat?: Chat): Chat => {
      if (!chat) throw coded('chatGoneOrUnreadable');
      const fields = fieldsAfter(chat, change);
      return fields ? applyEdit(chat, { type: 'set', fields }, now) : chat;
    };
    for await (const outcome of changeEach(library, ids, apply)) {
      if (outcome.status === 'rejected') failures.push(errorMessage(outcome.reason));
      else if (outcome.value.before && outcome.value.before !== outcome.value.after)
        noteUndo(undo, outcome.value.before, change);
    }
  }
  return { undo: [...undo.values()], failures };
}

/** Undefined when the chat is like that already. */
function fieldsAfter(chat: Chat, change: OrganiseChange): UserFields | undefined {
  if ('project' in change) return (chat.project ?? '') === change.project ? undefined : change;
  if ('mark' in change) return !!chat[change.mark] === change.on ? undefined : { [change.mark]: change.on };
  const tags = chat.tags ?? [];
  const others = tags.filter((tag) => !isSameName(tag, change.tag));
  if (others.length < tags.length === change.on) return undefined;
  return { tags: change.on ? [...tags, change.tag] : others };
}

/** Undo reverses the one change, so it spares whatever else has happened to the chat since. */
function noteUndo(undo: Map<string, OrganiseStep>, before: Chat, done: OrganiseChange): void {
  const change = reverseOf(done, before);
  const key = JSON.stringify(change);
  const step = undo.get(key) ?? { ids: [], change };
  step.ids.push(before.id);
  undo.set(key, step);
}

function reverseOf(change: OrganiseChange, before: Chat): OrganiseChange {
  if ('project' in change) return { project: before.project ?? '' };
  if ('mark' in change) return { ...change, on: !change.on };
  return { tag: before.tags?.find((tag) => isSameName(tag, change.tag)) ?? change.tag, on: !change.on };
}

/** Marks a chat private, unless the user has said that it is not. */
function madePrivate(chat: Chat): Chat {
  if (chat.private || chat.set_at?.private) return chat;
  return applyEdit(chat, { type: 'set', fields: { private: true } }, new Date().toISOString());
}

/** Returns the ids of those that are in the library and were not private. */
export async function makePrivate(library: Library, ids: string[], failed: Problem[]): Promise<string[]> {
  const changed: string[] = [];
  const stored = ids.filter((id) => library.index.has(id));
  for await (const outcome of changeEach(library, stored, (chat) => chat && madePrivate(chat))) {
    if (outcome.status === 'rejected')
      failed.push({ source: 'A chat that should be private', reason: errorMessage(outcome.reason) });
    else if (outcome.value.after && outcome.value.after !== outcome.value.before)
      changed.push(outcome.value.after.id);
  }
  return changed;
}
