import type { ChatHead, Message } from '#shared/chat/schema';
import { activePath } from '#shared/chat/tree';
import { shownMessage, viewOf } from '#shared/chat/view';
import { buildContext } from '#shared/context/build-context';
import { outlineOf } from '#shared/context/outline';
import { wholeOutline } from '#shared/memory';
import { loadChat } from '../library/index-files';
import type { Library } from '../library/library';
import { readChat } from '../library/save';
import { addLogEntries, isLogged, removeLogEntry } from './daily-log';
import { memoryContents, saveNote } from './edit-notes';
import { readEvents } from './events';
import { loadMemory } from './load-memory';
import { setProjectPrivate } from './mark-private';
import { readNote } from './note-files';
import { whyNoWritingIn } from './privacy';
import { applyPromotion, previewPromotion } from './promote';
import { seenBy } from './visibility';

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
