import { z } from 'zod';
import { coded } from '../base/errors';
import type { Chat, ChatSettings, Message } from '../chat/schema';
import { chatId, chatSettings } from '../chat/schema';
import { pathTo } from '../chat/tree';
import { buildContext, outlineAsAsked } from './build-context';
import { exchangesOf } from './exchanges';
import { outlineOf } from './outline';
import type { RequestChat, Section } from './sections';
import { summarySection } from './summaries';

/** What sections depend on. A chat that has not been sent yet has no id. */
export const requestChat = z.object({
  id: chatId.optional(),
  project: z.string().optional(),
  private: z.boolean().optional(),
  settings: chatSettings.optional(),
  isTemporary: z.boolean().optional(),
});

export interface ChatRequest {
  chat?: RequestChat;
  /** Once `Requests` has made the request whole, `system` holds the text of its sections. */
  settings: ChatSettings;
  sections?: Section[];
  /** Ends with the prompt. */
  messages: Message[];
}

/** For trying an earlier prompt of the active branch; see `outlineAsAsked`. */
export function requestAsAsked(chat: Chat, prompt: string): ChatRequest {
  const { focus } = outlineAsAsked(outlineOf(chat), prompt);
  return requestFor(focus > 0 ? chat : { ...chat, focus: undefined }, prompt);
}

/** What to send to have `prompt` answered: the context as it stood before it, then the prompt itself. */
export function requestFor(chat: Chat, prompt: string): ChatRequest {
  const path = pathTo(chat.messages, prompt);
  // To go on after a tool's result, the model needs the whole of that exchange.
  const current = path.slice(path.at(-1)?.role === 'tool' ? exchangesOf(path).at(-1)?.start : -1);
  const [asked] = current;
  if (!asked) throw coded('messageGone');
  const context = buildContext(outlineOf({ ...chat, leaf: asked.parent }));
  const send = new Set([...context.send, ...current.map(({ id }) => id)]);
  return {
    chat: { id: chat.id, project: chat.project, private: chat.private },
    settings: chat.settings ?? {},
    ...(context.summary && { sections: [summarySection(context.summary.text)] }),
    messages: path.filter((message) => send.has(message.id)),
  };
}
