import type { LogEntry, Message, ModelChoice } from '#shared/chat/schema';
import { itemText } from '#shared/note-parts';
import { complete } from '../chat/complete';
import type { MemoryServices } from './chat-memory';
import { LONGEST_ENTRY } from './daily-log';

const MOST_ENTRIES = 12;
const ASK = `From the conversation above, list what is worth remembering in later conversations: decisions, facts about me or my work, and my preferences. Write at most ${MOST_ENTRIES} lines, each starting with "- " and making sense on its own, in the language of the conversation. Leave out passwords and keys. If nothing is worth remembering, write only NONE.`;

export interface Noting {
  chat: string;
  /** The chat's own. */
  model: ModelChoice;
  /** What to read. They must fit the model, and the new entries are shown under the last. */
  messages: Pick<Message, 'id' | 'role' | 'content'>[];
  signal: AbortSignal;
}

/** Asks a model, without tools, what is worth noting, and adds that to today's log. Returns the new entries. */
export async function noteWhatMatters(services: MemoryServices, noting: Noting): Promise<LogEntry[]> {
  const { chat, model, messages, signal } = noting;
  const { store, memory } = services;
  const last = messages.at(-1);
  if (!last || (await memory.whyNoWritingIn(chat))) return [];
  const answer = await complete(services, {
    chat,
    model,
    messages: [...messages, { role: 'user', content: ASK }],
    maxOutputTokens: 2000,
    signal,
  });
  const entries = await memory.addLogEntries({ chat, provider: model.provider, texts: factsIn(answer) });
  if (entries.length > 0) await store.edit(chat, [{ type: 'noted', message: last.id, entries }]);
  return entries;
}

/** The list in an answer. From a model that wrote no list, its lines. */
export function factsIn(answer: string): string[] {
  const lines = answer.replace(/^.*<\/think>/s, '').split('\n');
  const items = lines.filter((line) => /^\s*([-*+•]|\d+[.)])\s/.test(line));
  return (items.length > 0 ? items : lines)
    .map((line) => itemText(line.replace('•', '-')))
    .filter((text) => /[\p{L}\p{N}]/u.test(text) && !/^\W*(none|no_reply)\W*$/i.test(text))
    .filter(({ length }) => length <= LONGEST_ENTRY)
    .slice(0, MOST_ENTRIES);
}
