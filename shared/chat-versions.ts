import { takeWhile } from 'es-toolkit';
import type { Chat } from './chat/schema';
import { activePath, branchThrough } from './chat/tree';
import { type ShownMessage, shownMessage } from './chat-view';
import { oldestFirst } from './context/outline';

/** One of the messages that follow the same one, with the rest of its exchange. */
export interface Version {
  id: string;
  messages: ShownMessage[];
  isShown: boolean;
}

export interface Versions {
  /** The prompt that they answer. Absent where they are versions of a prompt. */
  prompt?: string;
  /** The oldest first. */
  versions: Version[];
}

/** With null, those of a chat's first message. */
export function versionsAfter(chat: Chat, parent: string | null): Versions {
  const shown = new Set(activePath(chat));
  const firsts = chat.messages.filter((message) => message.parent === parent).sort(oldestFirst);
  const versions = firsts.map((first) => {
    const branch = branchThrough(chat, first.id);
    const rest = takeWhile(branch.slice(branch.indexOf(first) + 1), ({ role }) => role !== 'user');
    return { id: first.id, messages: [first, ...rest].map(shownMessage), isShown: shown.has(first) };
  });
  const asked = chat.messages.find(({ id }) => id === parent);
  return { prompt: asked?.role === 'user' ? asked.content : undefined, versions };
}
