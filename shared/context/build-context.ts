import { sumBy } from 'es-toolkit';
import { plural } from '../base/text';
import type { Span } from './exchanges';
import { exchangesOf } from './exchanges';
import type { Outline } from './outline';
import type { OutlineSummary } from './summaries';

export interface Budget {
  /** The tokens that the model accepts as input, when known. */
  limit?: number;
  /** Tokens that the request holds besides history and its summary, such as the system prompt. */
  fixed?: number;
}

export interface Exchange extends Span {
  tokens: number;
  excluded: boolean;
  pinned: boolean;
  /** The summary that is sent stands for it. */
  summarised: boolean;
  /** It is sent whole. */
  sent: boolean;
}

export interface Context {
  exchanges: Exchange[];
  /** The ids of the messages to send, in order. */
  send: string[];
  summary?: OutlineSummary;
  total: number;
  /** The position of the first message in focus; `total` when there is none. */
  start: number;
  tokens: number;
  /** The request does not fit. Nothing is dropped to make it: that choice is the user's. */
  overflows: boolean;
}

/** Decides what the model sees. The request, the slider, Inspect and the command line all ask here, so they agree. */
export function buildContext(
  { messages, focus, summaries = [] }: Outline,
  { limit, fixed = 0 }: Budget = {},
): Context {
  const spans = exchangesOf(messages);
  const start = spans.find(({ end }) => end > focus)?.start ?? messages.length;
  const isBoundary = (at: number): boolean =>
    at === 0 || at === messages.length || messages[at]?.role === 'user';
  const summary = summaries.findLast(({ covers }) =>
    covers.every(
      (run) =>
        run.start >= start &&
        isBoundary(run.start) &&
        isBoundary(run.end) &&
        !messages.slice(run.start, run.end).some(({ excluded }) => excluded),
    ),
  );
  const covered = new Uint8Array(messages.length);
  for (const run of summary?.covers ?? []) covered.fill(1, run.start, run.end);

  const send: string[] = [];
  let total = fixed + (summary?.tokens ?? 0);
  const exchanges = spans.map((span) => {
    const members = messages.slice(span.start, span.end);
    const excluded = members.some((message) => message.excluded);
    const pinned = members.some((message) => message.pinned);
    const summarised = covered[span.start] === 1;
    const tokens = sumBy(members, (message) => message.tokens);
    const sent = !excluded && (pinned || (span.start >= start && !summarised));
    if (sent) {
      total += tokens;
      for (const message of members) if (message.tokens > 0) send.push(message.id);
    }
    return { start: span.start, end: span.end, tokens, excluded, pinned, summarised, sent };
  });

  const overflows = limit !== undefined && total > limit;
  return { exchanges, send, summary, total: messages.length, start, tokens: total, overflows };
}

/** The edit that puts the focus at a position. */
export function focusAt(outline: Outline, position: number): { type: 'focus'; after: string | null } {
  return { type: 'focus', after: outline.messages[position - 1]?.id ?? null };
}

/** The outline as it stands before a message, or all of it if there is no such message. */
export function outlineBefore(outline: Outline, message?: string): Outline {
  const end = outline.messages.findIndex(({ id }) => id === message);
  if (end < 0) return outline;
  const messages = outline.messages.slice(0, end);
  const last = messages.at(-1);
  // A reply that goes on from a tool's result needs its own exchange whole, so no summary or focus may take that.
  if (last && outline.messages[end]?.role === 'tool') messages[end - 1] = { ...last, pinned: true };
  return { ...outline, messages };
}

/** What an old prompt is tried with. A focus that has moved past the prompt since would leave it nothing. */
export function outlineAsAsked(outline: Outline, prompt: string): Outline {
  const before = outlineBefore(outline, prompt);
  return before.focus > before.messages.length ? { ...before, focus: 0 } : before;
}

export const messagesIn = (spans: Span[]): number => sumBy(spans, ({ start, end }) => end - start);

/** The number of the exchange at the focus, from 1, as the Outline has it. */
const exchangeAtFocus = ({ exchanges, start }: Context): string | false =>
  start > 0 && `exchange ${(exchanges.findIndex((each) => each.start === start) + 1).toLocaleString('en')}`;

/** The sentence under the slider, in three parts so that a window can stress the middle one. */
export function describeContext(context: Context, from = exchangeAtFocus(context)): [string, string, string] {
  const { send, total, start, summary } = context;
  const share = `${send.length.toLocaleString('en')} of ${plural(total, 'message')}`;
  const rest = summary
    ? ` and a summary of ${messagesIn(summary.covers).toLocaleString('en')}`
    : start < total && from && `, from ${from}`;
  return ['Next prompt uses ', share, rest || ''];
}
