import type { Message } from './schema';

/** A reply that is not in its chat's file yet. */
export interface LiveReply {
  chat: string;
  message: Message;
  /** Why it could not be saved. Saving is tried again until it works. */
  unsaved?: string;
}

export interface ReplyDelta {
  chat: string;
  content: string;
  reasoning: string;
}
