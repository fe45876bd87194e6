import type { ChatHead, ChatSettings } from './chat/schema';
import type { ModelInfo } from './models/model';

export const LASTING_NOTE = 'memory/MEMORY.md';
export const dailyLogPath = (day: string): string => `memory/daily/${day}.md`;
export const signalsPath = (day: string): string => `memory/signals/${day}.md`;

/** What memory needs to know of a chat. One that has not been sent yet has no id. */
export type MemoryChat = Partial<Pick<ChatHead, 'id' | 'project' | 'private' | 'settings'>> & {
  isTemporary?: boolean;
};

export interface LoadedNote {
  /** In the library. */
  path: string;
  tokens: number;
  /** Tokens that did not fit in the budget. */
  leftOut: number;
  /** Why none of it could be read. */
  problem?: string;
}

export interface LoadedMemory {
  /** For the system prompt. Empty when there is nothing to say. */
  text: string;
  tokens: number;
  /** Those that have anything for this chat. */
  notes: LoadedNote[];
}

export const NO_MEMORY: LoadedMemory = { text: '', tokens: 0, notes: [] };

const MOST_TOKENS = 4000;

export interface MemoryQuery {
  chat?: string;
  isOn: boolean;
  provider: string;
  budget: number;
}

/** What to load for a request. Memory takes at most a quarter of the model's window. */
export function memoryQuery(
  chat: string | undefined,
  settings: ChatSettings,
  model?: ModelInfo,
): MemoryQuery {
  return {
    chat,
    isOn: settings.memory !== false,
    provider: settings.model?.provider ?? '',
    budget: Math.min(MOST_TOKENS, Math.floor((model?.contextWindow ?? Number.POSITIVE_INFINITY) / 4)),
  };
}

/** Names a project's note. Projects with one slug are one to memory, as "My app" and "my-app" are. */
export function projectSlug(project: string): string {
  const words = project
    .normalize()
    .toLowerCase()
    .split(/[\s\p{Cc}<>:"/\\|?*._-]+/u);
  // Windows keeps these names for devices.
  return (words.filter(Boolean).join('-') || '_').replace(/^(con|prn|aux|nul|com\d|lpt\d)$/, '$1_');
}

/** Where something can be promoted to. */
export const PLACES = ['memory', 'project', 'signal', 'session-only'] as const;

/** A daily log's or a signals file's date. */
export function dayOfNote(path: string): string | undefined {
  return /^memory\/(?:daily|signals)\/(\d{4}-\d\d-\d\d)\.md$/.exec(path)?.[1];
}
