import type { Message } from './schema';

/** A reply that is not in its chat's file yet. */
export interface LiveReply {
  chat: string;
  message: Message;
  /** Why it could not be saved. Saving is tried again until it works. */
  unsaved?: string;
  /** The provider turned the request away for now. It is sent again at `until`, an ISO time. */
  waiting?: { reason: string; until: string };
}

export interface ReplyDelta {
  chat: string;
  content: string;
  reasoning: string;
}
