import type { ReactElement, ReactNode } from 'react';
import { useEffect } from 'react';
import type { OutlineEntry } from '#shared/context/outline';
import { loadAround, type OpenChat, useChat, useChatState } from '../../state/open-chat';
import { clockTime, dayAndTime, dayName } from '../../ui/dates';

/** Some sources give no time to tool calls, or to replies. */
const LOOKS_BACK = 20;

function timeBefore({ messages }: OpenChat, entries: OutlineEntry[], position: number): string | undefined {
  const earlier = entries.slice(Math.max(0, position - LOOKS_BACK), position);
  return earlier.map(({ id }) => messages.get(id)?.time).findLast(Boolean);
}

const dayOf = (time: string): string => new Date(time).toDateString();

/** Above a message that is the first of a later day. The header has the day on which the chat began. */
export function DayDivider({ entries, position }: { entries: OutlineEntry[]; position: number }): ReactNode {
  const state = useChatState();
  const time = useChat(({ messages }) => messages.get(entries[position]?.id ?? '')?.time);
  const before = useChat((chat) => timeBefore(chat, entries, position));
  useEffect(() => void loadAround(state, Math.max(0, position - 1)), [state, position]);
  if (!time || !before || dayOf(time) === dayOf(before)) return null;
  return (
    <div className="flex items-center gap-3 py-3 text-xs text-muted before:flex-1 before:border-t before:border-line after:flex-1 after:border-t after:border-line">
      <time dateTime={time}>{dayName(time)}</time>
    </div>
  );
}

/** Drawn by the style, so that it is no part of the message’s text. */
export function MessageTime({ time, className }: { time: string; className?: string }): ReactElement {
  return (
    <time
      dateTime={time}
      title={dayAndTime(time)}
      data-time={clockTime(time)}
      className={`shrink-0 px-1.5 after:content-[attr(data-time)] ${className}`}
    />
  );
}
