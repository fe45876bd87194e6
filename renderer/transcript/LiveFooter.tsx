import { Clock } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import type { LiveReply } from '#shared/chat/reply';
import { ToolCall } from '../tools/ToolCall';

/** Stands where a reply's actions will be. */
export function LiveFooter({ reply }: { reply: LiveReply }): ReactElement {
  const { chat, message, waiting, unsaved, calling } = reply;
  if (calling) return <ToolCall key={calling.id} chat={chat} calling={calling} />;
  const hasBegun = Boolean(message.content || message.reasoning);
  return (
    <>
      {waiting && !hasBegun && <Countdown key={waiting.until} {...waiting} />}
      {unsaved && (
        <p role="alert" className="text-sm text-danger">
          This reply is not saved yet, and Backscroll keeps trying. {unsaved}
        </p>
      )}
      <div className="flex h-7 items-center">
        {!unsaved && (hasBegun || !waiting) && (
          <span
            role="status"
            aria-label={hasBegun ? 'The model is writing' : 'Waiting for the model'}
            className="size-2.5 rounded-full bg-accent motion-safe:animate-pulse"
          />
        )}
      </div>
    </>
  );
}

function Countdown({ reason, until }: { reason: string; until: string }): ReactElement {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.ceil((Date.parse(until) - now) / 1000);
  return (
    <p className="flex items-center gap-3 rounded-xl border px-3.5 py-2.5 text-sm">
      <Clock size={16} className="text-muted" />
      <span role="status" className="min-w-0 flex-1 wrap-anywhere">
        {reason}
      </span>{' '}
      <span role="timer" className="shrink-0 text-muted tabular-nums">
        {seconds > 0 ? `Trying again in ${seconds} s` : 'Trying again…'}
      </span>
    </p>
  );
}
