import { Clock } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { type HeardReply, useLiveReplies } from '../../state/live-replies';
import { useChatState } from '../../state/open-chat';
import { answerAgain } from '../../state/turn';
import { Button } from '../../ui/Button';
import { ToolCall } from '../tools/ToolCall';

const PATIENCE_SECONDS = 15;
const NOTICE = 'flex items-center gap-3 rounded-xl border px-3.5 py-2.5 text-sm';

/** Stands where a reply's actions will be. */
export function LiveFooter({ reply }: { reply: HeardReply }): ReactElement {
  const { chat, message, waiting, unsaved, calling } = reply;
  if (calling) return <ToolCall key={calling.id} chat={chat} calling={calling} />;
  const hasBegun = Boolean(message.content || message.reasoning);
  return (
    <>
      {waiting && !hasBegun && <Countdown key={waiting.until} {...waiting} />}
      {!unsaved && <Silence reply={reply} />}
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

function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  return now;
}

/** Only the user knows whether this model is slow or stuck, so nothing is given up unasked. */
function Silence({ reply: { turn, waiting, message } }: { reply: HeardReply }): ReactElement | null {
  const state = useChatState();
  // Under a dialog, the reply that is drawn falls behind.
  const heardAt = useLiveReplies.getState()[turn]?.heardAt ?? Infinity;
  const since = Math.max(heardAt, waiting ? Date.parse(waiting.until) : 0);
  const seconds = Math.floor((useNow() - since) / 1000);
  const { parent, model = 'the model' } = message;
  if (seconds < PATIENCE_SECONDS) return null;
  return (
    <div className={NOTICE}>
      <Clock size={16} className="text-muted" />
      <p className="min-w-0 flex-1 wrap-anywhere">
        <span role="status">Nothing has come from {model}</span>{' '}
        <span role="timer" className="tabular-nums">
          for {seconds >= 60 && `${Math.floor(seconds / 60)} min `}
          {seconds % 60} s.
        </span>
      </p>
      {parent && <Button onClick={() => answerAgain(state, parent)}>Retry</Button>}
    </div>
  );
}

function Countdown({ reason, until }: { reason: string; until: string }): ReactElement {
  const seconds = Math.ceil((Date.parse(until) - useNow()) / 1000);
  return (
    <p className={NOTICE}>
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
