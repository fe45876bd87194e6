import type { LogEntry } from '#shared/chat/schema';
import { section } from '#shared/context/sections';
import { describeMemory, type LoadedMemory, type MemoryChat, memoryBudget } from '#shared/memory';
import type { ModelServices } from '../../models/calling/billing';
import type { SectionSource } from '../chat/request/requests';

/** What a turn needs of memory. In the app, these are calls to the writer thread. */
export interface MemoryStore {
  loadMemory(chat: MemoryChat, provider: string, budget: number): Promise<LoadedMemory>;
  /** Undefined if the chat may write memory. */
  whyNoWritingIn(chat: string): Promise<string | undefined>;
  isLogged(entry: LogEntry, provider: string): Promise<boolean>;
  addLogEntries(noted: { chat: string; provider: string; texts: string[] }): Promise<LogEntry[]>;
}

export interface MemoryServices extends ModelServices {
  memory: MemoryStore;
}

/** Memory's part of a request. */
export function memorySection(memory: Pick<MemoryStore, 'loadMemory'>): SectionSource {
  return async (chat, model) => {
    const { memory: isOn = true, model: choice } = chat.settings ?? {};
    if (!isOn) return [section('memory', 'Memory', '', 'Off in this chat')];
    const loaded = await memory.loadMemory(chat, choice?.provider ?? '', memoryBudget(model?.contextWindow));
    return [section('memory', 'Memory', loaded.text, describeMemory(loaded))];
  };
}
