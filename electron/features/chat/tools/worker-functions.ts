import type { RequestChat } from '#shared/context/sections';
import type { Library } from '../../../store/library/library';
import type { Picked } from '../../past-chats/excerpt';
import type { PastChatPage, PastChatRequest } from '../../past-chats/past-chats';

// Loaded on first use, to keep it out of start-up.
const pastChats = () => import('../../past-chats/past-chats');

/** What the built-in tools, and the composer, ask of the reader thread. */
export const toolFunctions = {
  searchPastChats: async (library: Library, request: PastChatRequest, query: string) =>
    (await pastChats()).searchPastChats(library, request, query),
  readPastChat: async (library: Library, request: PastChatRequest, reading: PastChatPage) =>
    (await pastChats()).readPastChat(library, request, reading),
  pickedExcerpt: async (library: Library, picked: Picked) =>
    (await import('../../past-chats/excerpt')).pickedExcerpt(library, picked),
  pastPrompts: async (library: Library, query: string) =>
    (await import('../../../search/past-prompts')).pastPrompts(library.index, query),
  /** If that cannot be known, as when the list of private projects is damaged, it may not. */
  async mayWriteMemory(library: Library, chat: RequestChat): Promise<boolean> {
    const { whyNoWriting } = await import('../../../store/privacy/privacy');
    try {
      return !whyNoWriting(library, chat);
    } catch {
      return false;
    }
  },
};
