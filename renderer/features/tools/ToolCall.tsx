import { ShieldQuestion } from 'lucide-react';
import { Fragment, type ReactElement } from 'react';
import { argumentRows, describeLookUp, isLookUp } from '#shared/look-ups';
import type { Approval, Calling } from '#shared/reply';
import { call } from '../../state/api';
import { focusComposer } from '../../state/layout';
import { useChat } from '../../state/open-chat';
import { Button } from '../../ui/Button';
import { Scrolling } from '../../ui/Parts';

export const APPROVAL_ID = 'approval';

/** The call that a reply has come to. It never takes the keyboard, or a key meant for the prompt could allow it. */
export function ToolCall({ chat, calling }: { chat: string; calling: Calling }): ReactElement {
  const { id, name, question } = calling;
  const label = useChat(({ messages }) =>
    isLookUp(name) ? describeLookUp(calling, messages.values()) : calling.label,
  );
  const rows = isLookUp(name) ? [] : argumentRows(JSON.parse(calling.arguments));
  if (!question) {
    return (
      <p role="status" className="flex h-7 items-center gap-2.5 text-xs text-muted">
        <span className="size-2.5 rounded-full bg-accent motion-safe:animate-pulse" />
        {label}…
      </p>
    );
  }
  const answer = (approval: Approval) => (): Promise<void> => {
    focusComposer();
    return call('reply.approve', { chat, call: id, approval });
  };
  return (
    <section
      id={APPROVAL_ID}
      tabIndex={-1}
      aria-label="Approval"
      className="mt-1 mb-3 flex flex-col gap-2.5 rounded-xl border bg-raised p-3.5 text-sm"
    >
      <div role="alert" className="grid grid-cols-[auto_1fr] items-center gap-x-2">
        <ShieldQuestion size={16} className="text-accent" />
        <p className="font-medium wrap-anywhere">{label}?</p>
        <p className="col-start-2 text-xs text-muted">{question}</p>
      </div>
      {rows.length > 0 && (
        <Scrolling aria-label="Arguments" className="max-h-44 rounded-lg bg-code px-3 py-2 text-xs">
          <dl className="grid grid-cols-[fit-content(40%)_1fr] gap-x-4 gap-y-1 wrap-anywhere">
            {rows.map(([term, value], position) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: two values may come to one name.
              <Fragment key={position}>
                <dt className="text-muted">{term}</dt>
                <dd className="font-mono whitespace-pre-wrap">{value}</dd>
              </Fragment>
            ))}
          </dl>
        </Scrolling>
      )}
      <div className="flex flex-wrap gap-2 select-none">
        <Button look="primary" onClick={answer('once')}>
          Allow once
        </Button>
        <Button onClick={answer('always')}>Always allow</Button>
        <Button onClick={answer('deny')}>Deny</Button>
      </div>
    </section>
  );
}
