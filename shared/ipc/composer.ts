import { z } from 'zod';
import type { Draft } from '../chat/draft';
import { attachment, chatId, chatSettings } from '../chat/schema';
import { type ListedPrompt, promptChange } from '../saved-prompts';
import { nothing, takes } from './call';

const bytes = z.instanceof(Uint8Array);
const unsent = z.object({ text: z.string(), files: z.array(attachment.extend({ bytes: bytes.optional() })) });
export const draft = unsent.extend({
  setAside: z.array(unsent),
  edits: z.record(z.string(), z.object({ text: z.string(), without: z.array(z.int()).optional() })),
  settings: chatSettings,
  project: z.string().optional(),
});
/** A chat, or the new one in either window. */
const draftKey = z.union([chatId, z.enum(['new', 'quick-ask'])]);

export const documentKind = z.enum(['pdf', 'word', 'sheets', 'slides', 'page', 'text']);
export type DocumentKind = z.infer<typeof documentKind>;

export const composerCalls = {
  'draft.get': takes(z.object({ key: draftKey })).returns<Draft>(),
  'draft.set': takes(z.object({ key: draftKey, change: draft.partial() })).returns(),
  /** Those of the chats that a draft quotes which have been erased. */
  'draft.erased': takes(z.object({ ids: z.array(chatId) })).returns<string[]>(),
  /** The newest first, each text once. */
  'prompts.list': takes(nothing).returns<string[]>(),
  'prompts.record': takes(z.object({ text: z.string(), chat: chatId.optional() })).returns(),
  /** `size` is there when the environment overrides the setting. */
  'prompts.about': takes(nothing).returns<{ path: string; size?: number }>(),
  /** From every chat in the library, imported ones included. */
  'prompts.past': takes(z.object({ query: z.string() })).returns<string[]>(),
  'savedPrompts.list': takes(nothing).returns<ListedPrompt[]>(),
  'savedPrompts.change': takes(promptChange).returns(),
  'document.text': takes(z.object({ kind: documentKind, bytes })).returns<string>(),
  /** Puts a temporary chat in the library. */
  'temporary.save': takes(z.object({ id: chatId })).returns(),
};
