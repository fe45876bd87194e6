import type { Role } from '../chat/schema';

/** Positions on the active branch; `end` is the first one after the exchange. */
export interface Span {
  start: number;
  end: number;
}

/** A user message and all that follows it up to the next one. What precedes the first is one exchange too. */
export function exchangesOf(messages: readonly { role: Role }[]): Span[] {
  const spans: Span[] = [];
  messages.forEach(({ role }, position) => {
    const current = spans.at(-1);
    if (current && role !== 'user') current.end = position + 1;
    else spans.push({ start: position, end: position + 1 });
  });
  return spans;
}

/** Spans in order, with those that touch made one. */
export function joinSpans(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const { start, end } of spans) {
    const last = joined.at(-1);
    if (last?.end === start) last.end = end;
    else joined.push({ start, end });
  }
  return joined;
}
