import type { ChatHead, Message } from '#shared/chat/schema';
import { activePath } from '#shared/chat/tree';
import { shownMessage, viewOf } from '#shared/chat-view';
import { buildContext } from '#shared/context/build-context';
import { outlineOf } from '#shared/context/outline';
import { wholeOutline } from '#shared/memory';
import { loadChat } from '../../store/library/index-files';
import type { Library } from '../../store/library/library';
import { readChat } from '../../store/library/save';
import { readEvents } from '../../store/notes/events';
import { readNote } from '../../store/notes/note-files';
import { addLogEntries, isLogged, removeLogEntry } from '../../store/privacy/daily-log';
import { setProjectPrivate } from '../../store/privacy/mark-private';
import { whyNoWritingIn } from '../../store/privacy/privacy';
import { seenBy } from '../../store/privacy/visibility';
import { memoryContents, saveNote } from './edit-notes';
import { memoryInbox, settleEntry, unsettleEntry } from './inbox';
import { loadMemory } from './load-memory';
import { applyPromotion, previewPromotion } from './promote';

/** Memory, as the writer thread offers it. */
export const memoryFunctions = {
  loadMemory,
  /** For a summary, which other agents may read: a title made from an excluded exchange is not passed on. */
  headOf(library: Library, id: string): ChatHead | undefined {
    const stored = loadChat(library, id);
    return stored && viewOf(seenBy(library, 'hand-over', stored.chat)).head;
  },
  whyNoWritingIn,
  addLogEntries,
  removeLogEntry,
  isLogged,
  memoryContents,
  memoryInbox,
  settleEntry,
  unsettleEntry,
  readNote,
  saveNote,
  setProjectPrivate,
  previewPromotion,
  applyPromotion,
  vetQuotations: (library: Library, messages: Message[]) =>
    seenBy(library, 'provider', { messages }).messages,
  /** The messages that the next prompt would send, or with `whole` all but the excluded ones. */
  async messagesToRead(library: Library, id: string, scope: 'focus' | 'whole') {
    const chat = await readChat(library, id);
    const sent = new Set(
      buildContext(scope === 'whole' ? wholeOutline(outlineOf(chat)) : outlineOf(chat)).send,
    );
    return activePath(chat)
      .filter((message) => sent.has(message.id))
      .map(shownMessage);
  },
  latestEvents: (library: Library, limit: number) => readEvents(library).reverse().slice(0, limit),
};
