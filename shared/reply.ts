import type { Message } from './chat/schema';
import type { ChatEdit } from './chat-edit';

export const APPROVALS = ['once', 'always', 'deny'] as const;
export type Approval = (typeof APPROVALS)[number];

/** How many models may answer one prompt side by side. */
export const MOST_COMPARED = 4;

/** The tool call that a reply has come to. */
export interface Calling {
  id: string;
  name: string;
  /** Such as "read_file, of the server files". */
  label: string;
  arguments: string;
  /** While the user's approval is awaited, what they should know of it. */
  question?: string;
}

/** A step of a reply that is not in its chat's file yet. A step that calls tools is followed by another. */
export interface LiveReply {
  chat: string;
  message: Message;
  /** One for each of the message's tool calls, and saved with it. Until a call ends, its result says that it did not. */
  results?: Message[];
  calling?: Calling;
  /** Among replies that are written side by side: the one that the chat follows, or another version. */
  place?: 'followed' | 'aside';
  /** It is not the reply's first step. */
  isFollowUp?: boolean;
  /** Why it could not be saved. Saving is tried again until it works. */
  unsaved?: string;
  /** The provider turned the request away for now. It is sent again at `until`, an ISO time. */
  waiting?: { reason: string; until: string };
}

/** `turn` stays the same from step to step. */
export type TurnReply = LiveReply & { turn: string };

export interface ReplyDelta {
  turn: string;
  content: string;
  reasoning: string;
}

/** The edits that put a step in its chat. */
export function stepEdits({ message, results = [], place }: LiveReply): ChatEdit[] {
  return [message, ...results].map((each) => ({ type: 'append', message: each, isAside: place === 'aside' }));
}
