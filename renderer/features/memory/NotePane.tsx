import { FolderOpen } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { errorMessage } from '#shared/base/errors';
import { call, on } from '../../state/api';
import type { Found } from '../../state/open-memory';
import { Button, IconButton } from '../../ui/Button';
import { Checkbox } from '../../ui/Checkbox';
import { Problem } from '../../ui/Problem';
import { NoteEditor } from './NoteEditor';
import { NoteText } from './NoteText';
import { reloadNote, saveNotes, useNoteDrafts } from './note-drafts';
import type { ListedNote } from './note-list';
import { PaneHeading } from './PaneHeading';

export function NotePane({ note, found }: { note: ListedNote; found?: Found }): ReactElement {
  const { path, project } = note;
  const draft = useNoteDrafts((drafts) => drafts[path]);
  const [problem, setProblem] = useState<string>();
  const [mode, setMode] = useState<'read' | 'edit' | undefined>(found && 'edit');
  const isEditing = mode ? mode === 'edit' : !draft?.text.trim();

  useEffect(() => {
    const reload = (): Promise<void> =>
      reloadNote(path).then(
        () => setProblem(undefined),
        (error) => setProblem(errorMessage(error)),
      );
    void reload();
    return on('library.changed', reload);
  }, [path]);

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
