import { z } from 'zod';
import { attachment, chatId, chatSettings, modelChoice } from '../chat/schema';
import type { Versions } from '../chat-versions';
import type { ModelInfo } from '../models/model';
import type { TurnReply } from '../reply';
import { APPROVALS, MOST_COMPARED, type ReplyDelta } from '../reply';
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
  /** Models that answer beside the chat's own. The user has seen the price of them all. */
  alongside: z
    .array(modelChoice)
    .max(MOST_COMPARED - 1)
    .optional(),
  /** For a chat that this prompt starts. */
  project: z.string().optional(),
  /** Saved with the chat before the request is made. */
  settings: chatSettings,
});
export type Prompt = z.infer<typeof prompt>;

/** What a turn asks the user before it spends much. */
export type TurnQuestion = { model: ModelInfo; tokens: number } & (
  | { kind: 'cost' }
  | {
      kind: 'compaction';
      messages: number;
      requests: number;
      cost?: number;
      overflows: boolean;
      /** Why the last attempt failed. */
      failure?: string;
      canSend: boolean;
      canFocus: boolean;
    }
);

const turnAnswer = z.enum(['summarise', 'focus', 'send', 'cancel']);
export type TurnAnswer = z.infer<typeof turnAnswer>;

export const replyCalls = {
  /** Resolves once the prompt is on disk. The reply follows as events. */
  'reply.send': takes(prompt.extend({ draft: z.string().optional() })).returns<{
    chat: string;
    prompt: string;
  }>(),
  /** Answers the given prompt again, as another version. False if the user calls it off. */
  'reply.retry': takes(
    z.object({ chat: chatId, prompt: z.string(), settings: chatSettings }),
  ).returns<boolean>(),
  /** Adds each model's answer to an earlier prompt as a version, and changes nothing else. */
  'reply.try': takes(
    z.object({ chat: chatId, prompt: z.string(), models: z.array(modelChoice).min(1).max(MOST_COMPARED) }),
  ).returns(),
  /** Stops the chat's replies, and makes a version its branch. */
  'reply.choose': takes(
    z.object({ chat: chatId, message: z.string(), model: modelChoice.optional() }),
  ).returns(),
  'chat.versions': takes(z.object({ chat: chatId, parent: z.string().nullable() })).returns<Versions>(),
  'reply.stop': takes(z.object({ chat: chatId })).returns(),
  'reply.approve': takes(z.object({ chat: chatId, call: z.string(), approval: z.enum(APPROVALS) })).returns(),
  'reply.live': takes(nothing).returns<TurnReply[]>(),
  'reply.answer': takes(z.object({ id: z.string(), answer: turnAnswer })).returns(),
};

export interface ReplyEvents {
  'reply.state': TurnReply;
  /** `draft` is the key of the chat, or of the new chat, that it is about. */
  'reply.question': { id: string; draft: string; question: TurnQuestion };
  'reply.delta': ReplyDelta;
  'reply.ended': { chat: string; turn: string };
}
