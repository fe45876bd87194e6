import { z } from 'zod';
import { APPROVALS, type LiveReply, type ReplyDelta } from '../chat/reply';
import { attachment, chatId, chatSettings } from '../chat/schema';
import { nothing, takes } from './call';

/** An attachment as the composer holds it. One that the chat has already names its `file` and needs no bytes. */
const promptFile = attachment.extend({ bytes: z.instanceof(Uint8Array).optional() });

export type PromptFile = z.infer<typeof promptFile>;

export const prompt = z.object({
  /** Without one, the prompt starts a chat. */
  chat: chatId.optional(),
  text: z.string(),
  files: z.array(promptFile).default([]),
  /** An earlier prompt, of which this one is a new version. */
  replaces: z.string().optional(),
  /** The positions of that prompt's inline images which this version leaves out. */
  withoutImages: z.array(z.int()).optional(),
  /** For a chat that this prompt starts: keep it in memory alone. */
  temporary: z.boolean().optional(),
  /** Saved with the chat before the request is made. */
  settings: chatSettings,
});

export type Prompt = z.infer<typeof prompt>;

export const replyCalls = {
  /** Resolves once the prompt is on disk. The reply follows as events. */
  'reply.send': takes(prompt).returns<{ chat: string }>(),
  /** Answers the given prompt again, as another version. */
  'reply.retry': takes(z.object({ chat: chatId, prompt: z.string(), settings: chatSettings })).returns(),
  'reply.stop': takes(z.object({ chat: chatId })).returns(),
  'reply.approve': takes(z.object({ chat: chatId, call: z.string(), approval: z.enum(APPROVALS) })).returns(),
  'reply.live': takes(nothing).returns<LiveReply[]>(),
};

export interface ReplyEvents {
  'reply.state': LiveReply;
  'reply.delta': ReplyDelta;
  'reply.ended': { chat: string; message: string };
}
