import type { LogEntry } from '#shared/chat/schema';
import { type LoadedMemory, type MemoryQuery, memoryQuery } from '#shared/memory';
import type { ModelServices } from '../chat/billing';
import type { ChatStore } from '../chat/store';

/** Memory, as the main thread reaches it. The writer thread is one. */
export interface MemoryStore {
  memoryFor(query: MemoryQuery): Promise<LoadedMemory>;
  /** Undefined if the chat may write memory. */
  whyNoWritingIn(chat: string): Promise<string | undefined>;
  addLogEntries(noted: { chat: string; provider: string; texts: string[] }): Promise<LogEntry[]>;
}

export interface MemoryServices extends ModelServices {
  memory: MemoryStore;
}

/** The same store, but each request's system prompt ends with the memory for its chat and provider. */
export function storeWithMemory({ store, models, memory }: Omit<MemoryServices, 'ledger'>): ChatStore {
  return {
    ...store,
    async request(chat, ...rest) {
      const request = await store.request(chat, ...rest);
      const { settings } = request;
      if (!settings.model) return request;
      const { info } = await models.open(settings.model);
      const { text } = await memory.memoryFor(memoryQuery(chat, settings, info));
      if (!text) return request;
      return {
        ...request,
        settings: { ...settings, system: [settings.system, text].filter(Boolean).join('\n\n') },
      };
    },
  };
}
