import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { attempt, intersection, sortBy, uniq, uniqBy } from 'es-toolkit';
import type { Chat } from '#shared/chat/schema';
import type { PromptChange } from '#shared/saved-prompts';
import { settings } from '#shared/settings';
import type { Library } from '../../store/library/library';
import { changeSavedPrompt, readSavedPrompts } from '../../store/notes/saved-prompts';
import { decodeText, writeDurably } from '../../system/files';
import { rm } from '../../system/held-files';
import type { Home } from '../../system/home';
import { Lock } from '../../system/lock';
import { settingsFile } from '../../system/settings-file';
import { type PromptEntry, parsePrompts, promptsText } from './history-file';
import { movePresets } from './presets';

export const historyPath = (home: Home): string => join(home.state, 'prompt-history.txt');

/** Oldest first. */
export async function readPrompts(home: Home): Promise<PromptEntry[]> {
  if (!existsSync(historyPath(home))) return [];
  const bytes = await readFile(historyPath(home));
  return parsePrompts(decodeText(bytes));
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

/** What `BACKSCROLL_MAX_HISTORY` says, if it holds a whole number. Below zero counts as zero. */
export function sizeFromEnvironment(): number | undefined {
  const value = process.env.BACKSCROLL_MAX_HISTORY?.trim() ?? '';
  return /^-?\d+$/.test(value) ? Math.max(0, Number(value)) : undefined;
}

/** How many prompts the history keeps. */
export function historySize(home: Home): number {
  const [, saved] = attempt(() => settingsFile(home, 'settings').store);
  // While the settings are unreadable, nothing is trimmed.
  return sizeFromEnvironment() ?? (saved ? settings.parse(saved).promptHistorySize : Infinity);
}

/** The prompt history and the saved prompts, as the writer thread offers them. */
export const promptFunctions = {
  async listSavedPrompts(library: Library) {
    // Presets that cannot be moved now stay in the settings, and must not hide the prompts that are there.
    await movePresets(library).catch(() => {});
    return readSavedPrompts(library);
  },
  changeSavedPrompt: (library: Library, change: PromptChange) =>
    library.locked((library) => changeSavedPrompt(library, change)),
  async listPrompts({ home }: Library): Promise<string[]> {
    await trimPrompts(home);
    return uniq((await readPrompts(home)).map(({ text }) => text).reverse());
  },
  recordPrompt: ({ home }: Library, text: string, chat?: string) => recordPrompt(home, text, chat),
  trimPrompts: ({ home }: Library) => trimPrompts(home),
};

/** Anything longer is a pasted document, which would make the history slow and is in its chat anyway. */
const LONGEST_RECORDED = 20_000;

export function isRecordable(text: string): boolean {
  return text.length <= LONGEST_RECORDED && text.trim() !== '';
}
