import { exchangesOf, type Span } from './exchanges';
import type { Outline } from './outline';

export interface Budget {
  /** The tokens that the model accepts as input, when known. */
  limit?: number;
  /** Tokens that the request holds besides history, such as the system prompt. */
  fixed?: number;
}

export interface Exchange extends Span {
  tokens: number;
  excluded: boolean;
  pinned: boolean;
  sent: boolean;
}

export interface Context {
  exchanges: Exchange[];
  /** The ids of the messages to send, in order. */
  send: string[];
  total: number;
  /** The position of the first message in focus; `total` when there is none. */
  start: number;
  tokens: number;
  /** The request does not fit. Nothing is dropped to make it: that choice is the user's. */
  overflows: boolean;
}

/** Decides what the model sees. The request, the slider and the command line all ask here, so they agree. */
export function buildContext({ messages, focus }: Outline, { limit, fixed = 0 }: Budget = {}): Context {
  const spans = exchangesOf(messages);
  const start = spans.find(({ end }) => end > focus)?.start ?? messages.length;
  const send: string[] = [];
  let total = fixed;

  const exchanges = spans.map((span) => {
    const members = messages.slice(span.start, span.end);
    const excluded = members.some((message) => message.excluded);
    const pinned = members.some((message) => message.pinned);
    const tokens = members.reduce((sum, message) => sum + message.tokens, 0);
    const sent = !excluded && (pinned || span.start >= start);
    if (sent) {
      total += tokens;
      for (const message of members) if (message.tokens > 0) send.push(message.id);
    }
    return { start: span.start, end: span.end, tokens, excluded, pinned, sent };
  });

  const overflows = limit !== undefined && total > limit;
  return { exchanges, send, total: messages.length, start, tokens: total, overflows };
}

/** The edit that puts the focus at a position. */
export function focusAt(outline: Outline, position: number): { type: 'focus'; after: string | null } {
  return { type: 'focus', after: outline.messages[position - 1]?.id ?? null };
}
