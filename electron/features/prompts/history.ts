import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { intersection, sortBy, uniqBy } from 'es-toolkit';
import type { Chat } from '#shared/chat/schema';
import { isRecordable } from '#shared/prompts';
import { decoderFor } from '../../system/decode-text';
import { writeDurably } from '../../system/files';
import type { Home } from '../../system/home';
import { Lock } from '../../system/lock';
import { type PromptEntry, parsePrompts, promptsText } from './history-file';
import { historySize } from './history-size';

export const historyPath = (home: Home): string => join(home.state, 'prompt-history.txt');

/** Oldest first. */
export async function readPrompts(home: Home): Promise<PromptEntry[]> {
  if (!existsSync(historyPath(home))) return [];
  const bytes = await readFile(historyPath(home));
  return parsePrompts(decoderFor(bytes).decode(bytes));
}

export async function recordPrompt(home: Home, text: string, chat?: string): Promise<void> {
  const entry = { text, chat, time: new Date().toISOString() };
  await changePrompts(home, (entries) =>
    isRecordable(text) && entries.at(-1)?.text !== text ? [...entries, entry] : entries,
  );
}

/**
 * Merges another program's prompts in by time, and returns how many were added: repeating it adds none.
 * The history's size applies, so the oldest may not fit. It may be called with or without the library's lock.
 */
export async function importPrompts(home: Home, imported: PromptEntry[]): Promise<number> {
  const timeOf = ({ time = '' }: PromptEntry): number => Date.parse(time) || 0;
  const usable = imported
    .filter(({ text }) => isRecordable(text))
    .map((entry) => ({
      text: entry.text.replace(/\r\n?/g, '\n'),
      time: timeOf(entry) ? new Date(timeOf(entry)).toISOString() : undefined,
    }));
  const latestOfEach = uniqBy(usable.toReversed(), ({ text }) => text).reverse();
  const kept = await changePrompts(home, (entries) => {
    const known = new Set(entries.map(({ text }) => text));
    return sortBy([...latestOfEach.filter(({ text }) => !known.has(text)), ...entries], [timeOf]);
  });
  return intersection(kept, latestOfEach).length;
}

/** Applies the size setting to what is already there. */
export async function trimPrompts(home: Home): Promise<void> {
  if (existsSync(historyPath(home))) await changePrompts(home, (entries) => entries);
}

/** Matches by text as well, because an imported prompt, or a chat's first, does not name its chat. */
export async function erasePrompts({ home }: { home: Home }, chats: Chat[]): Promise<void> {
  const ids = new Set(chats.map(({ id }) => id));
  const prompts = chats.flatMap(({ messages }) => messages.filter(({ role }) => role === 'user'));
  const texts = new Set(prompts.map(({ content }) => content.trim()));
  await changePrompts(home, (entries) =>
    entries.filter(({ text, chat = '' }) => !ids.has(chat) && !texts.has(text.trim())),
  );
}

/** The window, an import and Empty Trash may all be at work, so the file has a lock of its own. */
async function changePrompts(
  home: Home,
  change: (entries: PromptEntry[]) => PromptEntry[],
): Promise<PromptEntry[]> {
  const lock = new Lock(join(home.state, 'prompt-history.lock'));
  const rewrite = async (): Promise<PromptEntry[]> => {
    const before = await readPrompts(home);
    const size = historySize(home);
    const kept = size === 0 ? [] : change(before).slice(-size);
    if (kept.length === 0) await rm(historyPath(home), { force: true });
    else if (kept.length !== before.length || kept.some((entry, at) => entry !== before[at]))
      await writeDurably(historyPath(home), promptsText(kept));
    return kept;
  };
  return lock.hold(rewrite).finally(() => lock.close());
}
