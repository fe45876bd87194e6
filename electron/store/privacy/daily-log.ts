import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { coded } from '#shared/base/errors';
import type { Chat, LogEntry } from '#shared/chat/schema';
import { dailyLogPath } from '#shared/memory';
import { entryLine, isNotedBy, itemText, type NotePart, partsOf } from '#shared/note-parts';
import { decodeText } from '../../system/files';
import { conflictCopiesOf } from '../library/conflict-copies';
import type { Library, Locked } from '../library/library';
import { appended } from '../notes/merge-notes';
import { changeNote, dayOf, notesIn, readNote } from '../notes/note-files';
import { writingChat } from './privacy';

export const LONGEST_ENTRY = 1000;

/**
 * Notes what a model wrote in today's log, and returns the entries that were new. Throws, in words for the
 * user, if the chat may write no memory.
 */
export function addLogEntries(
  library: Library,
  { chat, provider, texts }: { chat: string; provider: string; texts: string[] },
  now = new Date(),
): Promise<LogEntry[]> {
  return library.locked(async (library) => {
    writingChat(library, chat);
    // One line with no comment in it, so that no part of it can pass for the user's own.
    const lines = texts.map((text) => itemText(text.replaceAll('<!--', '<! --').replaceAll('-->', '-- >')));
    if (lines.some(({ length }) => length > LONGEST_ENTRY))
      throw coded('logEntryTooLong', { limit: LONGEST_ENTRY });

    const day = dayOf(now);
    let fresh: string[] = [];
    await changeNote(library, dailyLogPath(day), (log) => {
      const known = new Set(partsOf(log).map((part) => isNotedBy(part, provider) && part.entry?.text));
      fresh = [...new Set(lines)].filter((text) => text && !known.has(text));
      return fresh.reduce((each, text) => appended(each, entryLine(text, provider, chat)), log);
    });
    return fresh.map((text) => ({ day, chat, text }));
  });
}

/** False if it is no longer there as it was written. */
export function removeLogEntry(library: Library, entry: LogEntry): Promise<boolean> {
  return library.locked((library) =>
    changeNote(library, dailyLogPath(entry.day), (log) => without(log, (part) => isEntry(part, entry))),
  );
}

/** With `provider`, only if that is the one that noted it. */
export function isLogged(library: Library, entry: LogEntry, provider?: string): boolean {
  return partsOf(readNote(library, dailyLogPath(entry.day))).some(
    (part) => isEntry(part, entry) && (!provider || isNotedBy(part, provider)),
  );
}

/** For Empty Trash. What the user wrote or promoted stays. */
export async function eraseLogEntries(library: Locked, chats: Chat[]): Promise<void> {
  const ids = new Set(chats.map(({ id }) => id));
  for (const path of notesIn(library, 'memory/daily')) {
    // Looked for in the raw bytes first, so that an unreadable log that has none does not stop the erasing.
    if ([path, ...conflictCopiesOf(library, path)].some((file) => mentions(library, file, ids)))
      await changeNote(library, path, (log) => withoutEntriesFrom(log, ids));
  }
}

export const withoutEntriesFrom = (log: string, chats: Set<string>): string =>
  without(log, ({ entry }) => chats.has(entry?.chat ?? ''));

function mentions({ root }: Library, path: string, ids: Set<string>): boolean {
  if (!existsSync(join(root, path))) return false;
  const bytes = readFileSync(join(root, path));
  const named = decodeText(bytes).match(/[0-9a-f]{16}/g) ?? [];
  return named.some((id) => ids.has(id));
}

function isEntry({ entry }: NotePart, { chat, text }: LogEntry): boolean {
  return entry?.chat === chat && entry.text === text;
}

function without(log: string, isGoing: (part: NotePart) => boolean): string {
  return partsOf(log)
    .flatMap((part) => (isGoing(part) ? [] : part.source))
    .join('');
}
