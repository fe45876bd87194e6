import type { RequestChat } from '#shared/context/sections';
import type { Library } from '../../library/library';
import { whyNoWriting } from '../../memory/privacy';
import { readPastChat, searchPastChats } from './past-chats';

/** What the built-in tools ask of the reader thread. */
export const toolFunctions = {
  searchPastChats,
  readPastChat,
  /** If that cannot be known, as when the list of private projects is damaged, it may not. */
  mayWriteMemory(library: Library, chat: RequestChat): boolean {
    try {
      return !whyNoWriting(library, chat);
    } catch {
      return false;
    }
  },
};
