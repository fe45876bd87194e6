// The inbox is the entries that models wrote in recent logs. Keeping or dismissing one takes it out of its log,
// so there is no list to store, sync or erase.

import { attempt, memoize, range, uniqBy } from 'es-toolkit';
import { coded } from '#shared/base/errors';
import type { Inbox, InboxEntry, Settled, Settling } from '#shared/ipc/memory';
import { dailyLogPath } from '#shared/memory';
import { entryLine, partsOf } from '#shared/note-parts';
import { loadChat } from '../../store/library/index-files';
import type { Library } from '../../store/library/library';
import { appended } from '../../store/notes/merge-notes';
import { changeNote, dayOf, readNote } from '../../store/notes/note-files';
import { isLogged, removeLogEntry } from '../../store/privacy/daily-log';
import { whyNoWritingIn } from '../../store/privacy/privacy';
import { applyPromotion } from './promote';

/** Older entries stay in their logs, so that time away leaves no backlog. */
const DAYS = 30;

/** The newest first. Entries of a chat that is in the Trash wait there with it. */
export function memoryInbox(library: Library, now = new Date()): Inbox {
  const chatOf = memoize((id: string) => attempt(() => loadChat(library, id)?.chat)[1]);
  // From tomorrow, which it may be on another computer.
  const entries = range(-1, DAYS).flatMap((daysAgo) => {
    const day = dayOf(now, daysAgo);
    // The log's own page says why it cannot be read.
    const [, log] = attempt(() => readNote(library, dailyLogPath(day)));
    return partsOf(log ?? '')
      .reverse()
      .flatMap(({ entry }): InboxEntry[] => {
        const chat = entry?.chat && chatOf(entry.chat);
        if (!entry || !chat) return [];
        const { text, provider } = entry;
        const source = chat.messages.find(({ noted }) => noted?.some((each) => each.text === text));
        return [
          {
            entry: { day, chat: chat.id, text },
            provider: attempt(() => decodeURIComponent(provider))[1] ?? provider,
            title: chat.title,
            message: source?.id,
            project: chat.project || undefined,
            refusal: whyNoWritingIn(library, chat.id),
          },
        ];
      });
  });
  return uniqBy(entries, ({ entry }) => JSON.stringify(entry));
}

/** Dismisses an entry or, given its wording, keeps it: for its chat's project if that has one, or else for all. */
export async function settleEntry(
  library: Library,
  { entry, message, project, keepAs }: Settling,
): Promise<Settled> {
  if (!isLogged(library, entry)) throw coded('entryGone');
  const to = project ? 'project' : 'memory';
  // Kept before it is removed, so that a failure loses nothing.
  const kept =
    keepAs === undefined
      ? undefined
      : await applyPromotion(library, { chat: entry.chat, message, to, project, summary: keepAs });
  await removeLogEntry(library, entry);
  return kept?.destination && kept.text ? { path: kept.destination, text: kept.text } : undefined;
}

/** The undo. A line that has been rewritten since it was kept is the user's, and stays. */
export function unsettleEntry(
  library: Library,
  { entry, provider }: Pick<InboxEntry, 'entry' | 'provider'>,
  added: Settled,
): Promise<void> {
  return library.locked(async (library) => {
    // The entries of an erased chat must not come back.
    if (!library.index.has(entry.chat)) throw coded('noSuchChat', { id: entry.chat });
    const line = entryLine(entry.text, provider, entry.chat);
    if (!isLogged(library, entry))
      await changeNote(library, dailyLogPath(entry.day), (log) => appended(log, line));
    if (added) await changeNote(library, added.path, (note) => withoutAdded(note, added.text));
  });
}

function withoutAdded(note: string, added: string): string {
  if (note.endsWith(added)) return note.slice(0, -added.length);
  return `\n${note}`.replace(`\n${added.trimStart()}`, '\n').slice(1);
}
