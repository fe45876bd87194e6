import type { Chat, ChatSettings, Message } from '#shared/chat/schema';
import { pathTo } from '#shared/chat/tree';
import { buildContext } from '#shared/context/build-context';
import { exchangesOf } from '#shared/context/exchanges';
import { outlineOf } from '#shared/context/outline';
import { type RequestChat, type Section, tokensIn } from '#shared/context/sections';
import { summarySection } from '#shared/context/summaries';
import { estimateTokens, messageTokens } from '#shared/context/tokens';
import type { ModelInfo } from '#shared/models/model';
import { describeOverflow } from '#shared/models/quote';

export interface ChatRequest {
  chat?: RequestChat;
  /** Once `Requests` has made the request whole, `system` holds the text of its sections. */
  settings: ChatSettings;
  sections?: Section[];
  /** Ends with the prompt. */
  messages: Message[];
}

/** What to send to have `prompt` answered: the context as it stood before it, then the prompt itself. */
export function requestFor(chat: Chat, prompt: string): ChatRequest {
  const path = pathTo(chat.messages, prompt);
  // To go on after a tool's result, the model needs the whole of that exchange.
  const current = path.slice(path.at(-1)?.role === 'tool' ? exchangesOf(path).at(-1)?.start : -1);
  const [asked] = current;
  if (!asked) throw new Error('That message is no longer in this chat.');
  const context = buildContext(outlineOf({ ...chat, leaf: asked.parent }));
  const send = new Set([...context.send, ...current.map(({ id }) => id)]);
  return {
    chat: { id: chat.id, project: chat.project, private: chat.private },
    settings: chat.settings ?? {},
    ...(context.summary && { sections: [summarySection(context.summary.text)] }),
    messages: path.filter((message) => send.has(message.id)),
  };
}

/** A request's size in tokens. Throws if the model has no room for it, for some servers would cut it unasked. */
export function measure({ settings, sections, messages }: ChatRequest, model: ModelInfo): number {
  const entries = messages.map((message) => ({
    id: message.id,
    role: message.role,
    tokens: messageTokens(message),
  }));
  const fixed = sections ? tokensIn(sections) : estimateTokens(settings.system ?? '');
  const budget = { limit: model.contextWindow, fixed };
  const { tokens, overflows } = buildContext({ messages: entries, focus: 0 }, budget);
  if (overflows) throw new Error(describeOverflow(model, tokens));
  return tokens;
}
