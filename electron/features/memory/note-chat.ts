import { filterAsync } from 'es-toolkit';
import type { LogEntry, Message } from '#shared/chat/schema';
import { itemText } from '#shared/note-parts';
import { type Summarising, summarise } from '../../models/summaries/summarise';
import { isDrawnFrom } from '../../models/summaries/tidy-answer';
import { transcriptOf } from '../../models/summaries/transcript-text';
import { LONGEST_ENTRY } from '../../store/privacy/daily-log';
import type { MemoryServices } from './chat-memory';

const MOST_ENTRIES = 12;
const INSTRUCTION = `List what is worth remembering from the conversation in later ones: decisions, facts about the user or their work, and their preferences. Write at most ${MOST_ENTRIES} lines, each starting with "- " and making sense on its own. Leave out passwords, keys and what is already noted. If nothing is worth remembering, write only NONE.`;

export interface Noting extends Omit<Summarising, 'instruction' | 'earlier'> {
  /** What to read, of any length. The new entries are shown under the last. */
  messages: (Summarising['messages'][number] & Pick<Message, 'id' | 'noted'>)[];
}

/**
 * Asks a model, without tools, what is worth noting, and adds that to today's log. Returns the new entries.
 * For a chat that may write no memory it asks nothing.
 */
export async function noteWhatMatters(services: MemoryServices, noting: Noting): Promise<LogEntry[]> {
  const { chat, model, messages } = noting;
  const { store, memory } = services;
  const last = messages.at(-1);
  if (!last || (await memory.whyNoWritingIn(chat))) return [];
  // Or asking twice would note the same things in other words.
  const known = await filterAsync(
    messages.flatMap(({ noted = [] }) => noted),
    (entry) => memory.isLogged(entry, model.provider),
  );
  const reminder = known.map(({ text }) => ({ role: 'system' as const, content: `Already noted: ${text}` }));
  const answer = await summarise(services, {
    ...noting,
    messages: [...messages, ...reminder],
    instruction: INSTRUCTION,
  });
  const texts = factsIn(answer, transcriptOf(messages));
  const entries = await memory.addLogEntries({ chat, provider: model.provider, texts });
  if (entries.length > 0) await store.edit(chat, [{ type: 'noted', message: last.id, entries }]);
  return entries;
}

/**
 * The list in an answer. A model that wrote no list has not followed its instructions, so its lines count only
 * if they come from the conversation and are no copy of it.
 */
export function factsIn(answer: string, transcript: string): string[] {
  const lines = answer.replace(/^```.*?(^```|(?!.))/gms, '').split('\n');
  const items = lines.filter((line) => /^\s*([-*+•]|\d+[.)])\s/.test(line));
  const isFact = (line: string): boolean =>
    isDrawnFrom(line, transcript) && !/^(User:|Assistant:|[<[])|[:?]\s*$/.test(line);
  return (items.length > 0 ? items : lines.filter(isFact))
    .map((line) => itemText(line.replace('•', '-')))
    .filter((text) => /[\p{L}\p{N}]/u.test(text) && !/^\W*(none|no_reply)\W*$/i.test(text))
    .filter(({ length }) => length <= LONGEST_ENTRY)
    .slice(0, MOST_ENTRIES);
}
