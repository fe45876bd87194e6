import { isEqual, uniqWith } from 'es-toolkit';
import { NotebookPen } from 'lucide-react';
import type { ReactElement } from 'react';
import type { LogEntry } from '#shared/chat/schema';
import { call } from '../../state/api';
import { useOutcome } from '../../state/use-answer';
import { Button } from '../../ui/Button';

/** What the model added to the daily log at a message. */
export function NotedEntries({ entries }: { entries: LogEntry[] }): ReactElement {
  return (
    <ul
      aria-label="Noted in the daily log"
      className="flex flex-col gap-1 self-stretch rounded-xl border px-3.5 py-2 text-sm"
    >
      {uniqWith(entries, isEqual).map((entry) => (
        <Entry key={entry.day + entry.chat + entry.text} entry={entry} />
      ))}
    </ul>
  );
}

/** The log is the truth, so an entry that was removed by hand shows as such too. */
function Entry({ entry }: { entry: LogEntry }): ReactElement {
  const isGone = useOutcome('memory.isLogged', entry, 'library.changed').value === false;
  return (
    <li className="flex items-baseline gap-2">
      <NotebookPen size={14} className="translate-y-0.5 text-muted" />
      <span className="min-w-0 flex-1 wrap-anywhere">
        <span className="text-muted">Noted: </span>
        <bdi className={isGone ? 'text-muted line-through' : undefined}>{entry.text}</bdi>
      </span>
      {isGone ? (
        <span className="shrink-0 text-xs text-muted">No longer in the log</span>
      ) : (
        <Button
          look="link"
          aria-label={`Undo noting “${entry.text}”`}
          className="select-none"
          onClick={() => call('memory.undo', entry)}
        >
          Undo
        </Button>
      )}
    </li>
  );
}
