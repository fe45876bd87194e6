import { activePath } from '#shared/chat/tree';
import { buildContext } from '#shared/context/build-context';
import { outlineOf } from '#shared/context/outline';
import type { MemoryQuery } from '#shared/memory';
import type { Library } from '../library/library';
import { readChat } from '../library/save';
import { addLogEntries, isLogged, removeLogEntry } from './daily-log';
import { memoryContents, saveNote } from './edit-notes';
import { readEvents } from './events';
import { loadMemory } from './load-memory';
import { readNote } from './note-files';
import { headOf, setProjectPrivate, whyNoWritingIn } from './privacy';
import { applyPromotion, previewPromotion } from './promote';

/** Memory, as the writer thread offers it. */
export const memoryFunctions = {
  memoryFor(library: Library, { chat, isOn, provider, budget }: MemoryQuery) {
    const head = chat === undefined ? undefined : headOf(library, chat);
    return loadMemory(library, { ...head, settings: { memory: isOn } }, provider, budget);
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
  /** The text of the messages that the next prompt would send. */
  async messagesInFocus(library: Library, id: string) {
    const chat = await readChat(library, id);
    const sent = new Set(buildContext(outlineOf(chat)).send);
    return activePath(chat)
      .filter((message) => sent.has(message.id))
      .map(({ id, role, content }) => ({ id, role, content }));
  },
  latestEvents: (library: Library, limit: number) => readEvents(library).reverse().slice(0, limit),
};
