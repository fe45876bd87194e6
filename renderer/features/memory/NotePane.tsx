import { FolderOpen } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { useEffect, useState } from 'react';
import { call } from '../../state/api';
import type { NoteHit } from '../../state/open-memory';
import { useOutcome } from '../../state/use-answer';
import { Button, IconButton } from '../../ui/Button';
import { shortDate } from '../../ui/dates';
import { Checkbox } from '../../ui/Form';
import { Problem } from '../../ui/Problem';
import { NoteEditor } from './NoteEditor';
import { NoteText, SourceLink } from './NoteText';
import { saveNotes, useNoteDrafts, watchNote } from './note-drafts';
import type { ListedNote } from './note-list';

export function NotePane({ note, found }: { note: ListedNote; found?: NoteHit }): ReactElement {
  const { path, project } = note;
  const draft = useNoteDrafts((drafts) => drafts[path]);
  const [problem, setProblem] = useState<string>();
  const [mode, setMode] = useState<'read' | 'edit' | undefined>(found && 'edit');
  const isEditing = mode ? mode === 'edit' : !draft?.text.trim();

  useEffect(() => watchNote(path, setProblem), [path]);

  function toggle(): void {
    setMode(isEditing ? 'read' : 'edit');
    void saveNotes();
  }

  return (
    <>
      <PaneHeading note={note}>
        <IconButton icon={FolderOpen} label="Show the file" onClick={() => call('memory.reveal', { path })} />
        {draft?.text.trim() && <Button onClick={toggle}>{isEditing ? 'Done' : 'Edit'}</Button>}
      </PaneHeading>
      <Problem text={problem} />
      {draft &&
        (isEditing ? (
          <NoteEditor
            note={note}
            text={draft.text}
            found={found}
            isWanted={mode === 'edit'}
            onFocus={() => setMode('edit')}
          />
        ) : (
          <NoteText title={note.title} text={draft.text} />
        ))}
      {project && (
        <Checkbox
          label="Private project"
          hint="Its chats write no memory, and neither other agents nor a model’s search can see them or this note."
          checked={project.isPrivate}
          onChange={(isPrivate) => call('memory.setPrivate', { project: project.name, isPrivate })}
        />
      )}
      <p className="flex justify-between gap-4 text-xs text-muted">
        <span className="truncate select-text">{path}</span>
        {draft && mode === 'edit' && <span>{draft.text === draft.base ? 'Saved' : 'Not saved yet'}</span>}
      </p>
    </>
  );
}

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

const SHOWN = 200;

export function Receipts({ note }: { note: ListedNote }): ReactElement {
  const { value: events, problem } = useOutcome('memory.events', { limit: SHOWN }, 'library.changed');
  return (
    <>
      <PaneHeading note={note} />
      <Problem text={problem} />
      {events?.length === 0 && (
        <p className="m-auto text-muted">
          Nothing yet. To keep something, choose “Remember” in its message’s menu.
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
