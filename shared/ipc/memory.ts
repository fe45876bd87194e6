import { z } from 'zod';
import { chatId, type LogEntry, logEntry, modelChoice } from '../chat/schema';
import { PLACES } from '../memory';
import { count, nothing, takes } from './call';

/** A Markdown file under `memory/`, with no way out of it. */
const path = z.string().regex(/^memory(\/[^./\\][^/\\]*)+\.md$/i);

const promotion = z.object({
  chat: chatId,
  message: z.string().optional(),
  to: z.enum(PLACES),
  /** The chat's own, unless given. */
  project: z.string().optional(),
  summary: z.string(),
});
export type Promotion = z.infer<typeof promotion>;

export interface PromotionPreview {
  source: { chat: string; title: string; message?: string };
  to: Promotion['to'];
  project?: string;
  /** In the library. Null when only the receipt is written. */
  destination: string | null;
  /** Exactly what is added to the destination: nothing, if it is there already. */
  text: string;
  /** Changes with the destination. */
  version: string;
}

export interface MemoryEvent {
  ts: string;
  type: string;
  summary: string;
  project?: string;
  /** Where it came from. */
  chat?: string;
  message?: string;
  destination_type?: string;
  destination_path?: string | null;
}

export interface MemoryContents {
  /** Those with a note and those with only chats. */
  projects: { name: string; path: string; isPrivate: boolean }[];
  /** Every other note's path. */
  notes: string[];
}

/** Something that a model noted, and that the user has yet to keep or dismiss. */
export interface InboxEntry {
  entry: LogEntry;
  provider: string;
  /** Of its chat. */
  title: string;
  message?: string;
  project?: string;
  /** Why it cannot be kept. */
  refusal?: string;
}
export type Inbox = InboxEntry[];

/** With `keepAs` the entry is kept, in those words. Without, it is dismissed. */
const settling = z.object({
  entry: logEntry,
  message: z.string().optional(),
  project: z.string().optional(),
  keepAs: z.string().optional(),
});
export type Settling = z.infer<typeof settling>;

/** What keeping an entry added to a note, if anything. */
const settled = z.object({ path, text: z.string().min(1) }).optional();
export type Settled = z.infer<typeof settled>;

const errand = z.object({ chat: chatId, model: modelChoice });

export const memoryCalls = {
  'memory.contents': takes(nothing).returns<MemoryContents>(),
  'memory.read': takes(z.object({ path })).returns<string>(),
  /** `base` is the text that was edited. Returns the note as saved, with what others changed meanwhile. */
  'memory.save': takes(z.object({ path, base: z.string(), text: z.string() })).returns<string>(),
  'memory.reveal': takes(z.object({ path })).returns(),
  'memory.setPrivate': takes(z.object({ project: z.string().min(1), isPrivate: z.boolean() })).returns(),
  'memory.events': takes(z.object({ limit: count })).returns<MemoryEvent[]>(),
  'memory.preview': takes(promotion).returns<PromotionPreview>(),
  'memory.promote': takes(z.object({ promotion, version: z.string() })).returns<PromotionPreview>(),
  /** Undefined if the chat may write memory. */
  'memory.whyNoWriting': takes(z.object({ chat: chatId })).returns<string | undefined>(),
  'memory.isLogged': takes(logEntry).returns<boolean>(),
  'memory.undo': takes(logEntry).returns<boolean>(),
  'memory.inbox': takes(nothing).returns<Inbox>(),
  'memory.settle': takes(settling).returns<Settled>(),
  'memory.unsettle': takes(z.object({ entry: logEntry, provider: z.string(), added: settled })).returns(),
  /** Asks the model what is worth noting, and returns how many entries were new. */
  'memory.note': takes(errand).returns<number | undefined>(),
  /** Returns the new record's id. Like the call above, it returns nothing if it is cancelled. */
  'memory.summarise': takes(errand).returns<string | undefined>(),
  'memory.cancel': takes(z.object({ chat: chatId })).returns(),
};

export interface MemoryEvents {
  /** The share of a long chat that the model has read, from 0 to 1. */
  'memory.progress': { chat: string; done: number };
}
