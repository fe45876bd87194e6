import { EyeOff, Focus, Pin } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { plural } from '#shared/base/text';
import type { Context } from '#shared/context/build-context';
import { messagesIn } from '#shared/context/build-context';
import { useChat } from '../../state/open-chat';
import { exchangeAt } from '../../state/positions';
import { SummaryCard } from './SummaryCard';

interface ContextMarksProps {
  context: Context;
  position: number;
}

/** What the transcript shows of the context just before a position. */
export function ContextMarks({ context, position }: ContextMarksProps): ReactElement {
  const chat = useChat(({ view }) => view?.head.id ?? '');
  const newest = useChat(({ view }) => view?.outline.summaries?.at(-1));
  const summary = [newest, context.summary].findLast((each) => each?.covers.at(-1)?.end === position);
  return (
    <>
      {summary && (
        <SummaryCard key={summary.id} chat={chat} summary={summary} isSent={summary === context.summary} />
      )}
      {position === context.start && position > 0 && <FocusDivider context={context} />}
      <MarkLabel context={context} position={position} />
    </>
  );
}

function MarkLabel({ context, position }: ContextMarksProps): ReactNode {
  const { start, pinned, excluded } = exchangeAt(context.exchanges, position) ?? {};
  if (start !== position || !(pinned || excluded)) return null;
  const Icon = excluded ? EyeOff : Pin;
  return (
    <p
      className={`flex items-center justify-end gap-1 pt-1 text-xs ${excluded ? 'text-muted' : 'text-accent'}`}
    >
      <Icon size={12} />
      {excluded ? 'Excluded: not sent' : 'Pinned: always sent'}
    </p>
  );
}

export function FocusDivider({ context: { start, exchanges } }: { context: Context }): ReactElement {
  const rule = <span className="h-0 flex-1 border-t border-dashed border-accent" />;
  const pinned = messagesIn(exchanges.filter(({ sent, end }) => sent && end <= start));
  return (
    <div className="flex items-center gap-2 py-3 text-xs font-medium text-accent">
      {rule}
      <Focus size={14} />
      Focus starts here · {plural(start, 'earlier message')} {start === 1 ? 'is' : 'are'} not sent
      {pinned > 0 && `, except ${pinned.toLocaleString('en')} pinned`}
      {rule}
    </div>
  );
}
