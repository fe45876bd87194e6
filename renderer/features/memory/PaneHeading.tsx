import type { ReactElement, ReactNode } from 'react';
import type { ListedNote } from './note-list';

export function PaneHeading({ note, children }: { note: ListedNote; children?: ReactNode }): ReactElement {
  return (
    <div className="flex items-center gap-2">
      <div className="min-w-0 flex-1">
        <h3 dir="auto" className="truncate text-left text-body font-semibold">
          {note.title}
        </h3>
        <p className="text-xs text-muted">{note.about}</p>
      </div>
      {children}
    </div>
  );
}
