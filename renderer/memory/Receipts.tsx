import type { ReactElement } from 'react';
import { shortDate } from '../ui/dates';
import type { ListedNote } from './note-list';
import { PaneHeading } from './PaneHeading';
import { SourceLink } from './SourceLink';
import { useFresh } from './use-fresh';

const SHOWN = 200;

export function Receipts({ note }: { note: ListedNote }): ReactElement {
  const { value: events, problem } = useFresh('memory.events', { limit: SHOWN });
  return (
    <>
      <PaneHeading note={note} />
      {problem && <p className="text-danger">{problem}</p>}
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
