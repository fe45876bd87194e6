import type { ReactElement } from 'react';
import { useOutcome } from '../../state/use-answer';
import { shortDate } from '../../ui/dates';
import { Problem } from '../../ui/Problem';
import type { ListedNote } from './note-list';
import { PaneHeading } from './PaneHeading';
import { SourceLink } from './SourceLink';

const SHOWN = 200;

export function Receipts({ note }: { note: ListedNote }): ReactElement {
  const { value: events, problem } = useOutcome('memory.events', { limit: SHOWN }, 'library.changed');
  return (
    <>
      <PaneHeading note={note} />
      <Problem text={problem} />
      {events?.length === 0 && (
        <p className="m-auto text-muted">
          Nothing yet. To keep something, choose “Promote to memory” under its message.
        </p>
      )}
      <ul className="min-h-0 divide-y overflow-y-auto border-t empty:hidden">
        {events?.map(({ ts, summary, chat, message, destination_path, destination_type, type }) => (
          <li key={ts + summary} className="py-2.5">
            <p dir="auto" className="line-clamp-3 wrap-anywhere select-text">
              {summary}
            </p>
            <p className="flex justify-between gap-3 text-xs text-muted">
              {shortDate(ts)} · {destination_path ?? destination_type ?? type}
              {chat && <SourceLink chat={chat} message={message} />}
            </p>
          </li>
        ))}
      </ul>
      {events?.length === SHOWN && (
        <p className="text-xs text-muted">Older ones are in memory/events.jsonl.</p>
      )}
    </>
  );
}
