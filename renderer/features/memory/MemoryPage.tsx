import { Tabs } from '@base-ui/react/tabs';
import { Lock } from 'lucide-react';
import { Fragment, type ReactElement, useEffect, useState } from 'react';
import { closeDialog } from '../../state/layout';
import { INBOX, openMemory, RECEIPTS, useOpenNote } from '../../state/open-memory';
import { useOutcome } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Problem } from '../../ui/Problem';
import { InboxPane } from './InboxPane';
import { NotePane, PaneHeading, Receipts } from './NotePane';
import { saveNotes } from './note-drafts';
import { listNotes } from './note-list';

/** Years of logs would be thousands of tabs. */
const FIRST_LISTED = 30;

export default function MemoryPage(): ReactElement | null {
  const { path, found } = useOpenNote();
  const { value, problem } = useOutcome('memory.contents', undefined, 'library.changed');
  const inbox = useOutcome('memory.inbox', undefined, 'library.changed');
  const [listed, setListed] = useState(FIRST_LISTED);
  useEffect(() => () => void saveNotes(), []);
  if (!value && !problem) return null;

  const all = listNotes(value ?? { projects: [], notes: [] });
  const notes = [...Map.groupBy(all, ({ group }) => group).values()].flatMap((group) =>
    group.filter((note, position) => position < listed || note.project || note.path === path),
  );
  const open = notes.find((note) => note.path === path) ?? notes[1];
  return (
    <Dialog title="Memory" onClose={closeDialog} className="h-160 w-4xl">
      <Problem text={problem ?? inbox.problem} className="border-b px-5 py-2" />
      <Tabs.Root
        orientation="vertical"
        value={open?.path}
        onValueChange={(chosen) => openMemory(chosen)}
        className="flex min-h-0 flex-1"
      >
        <div className="flex w-52 max-w-1/3 shrink-0 flex-col overflow-y-auto border-r p-2">
          <Tabs.List aria-label="Notes" activateOnFocus className="flex flex-col gap-0.5">
            {notes.map(({ path, title, group, project }, position) => (
              <Fragment key={path}>
                {group && group !== notes[position - 1]?.group && (
                  <span aria-hidden className="px-3 pt-3 pb-1 text-xs font-medium text-muted">
                    {group}
                  </span>
                )}
                <Tabs.Tab
                  value={path}
                  aria-label={[group, title, project?.isPrivate && 'private'].filter(Boolean).join(', ')}
                  className="flex shrink-0 items-center justify-between gap-2 rounded-lg px-3 py-1.5 text-left hover:bg-hover aria-selected:bg-hover aria-selected:font-medium"
                >
                  <bdi className="truncate">{title}</bdi>
                  {path === INBOX && !!inbox.value?.length && (
                    <span className="text-xs text-muted">{inbox.value.length}</span>
                  )}
                  {project?.isPrivate && <Lock size={12} className="text-muted" />}
                </Tabs.Tab>
              </Fragment>
            ))}
          </Tabs.List>
          {notes.length < all.length && (
            <Button look="link" className="mx-3 my-2 self-start" onClick={() => setListed(listed * 4)}>
              Show older
            </Button>
          )}
        </div>
        {open && (
          <Tabs.Panel
            key={open.path}
            value={open.path}
            tabIndex={-1}
            className="flex min-w-0 flex-1 flex-col gap-3 p-5 outline-none"
          >
            {open.path === INBOX ? (
              inbox.value && (
                <InboxPane inbox={inbox.value}>
                  <PaneHeading note={open} />
                </InboxPane>
              )
            ) : open.path === RECEIPTS ? (
              <Receipts note={open} />
            ) : (
              <NotePane note={open} found={found} />
            )}
          </Tabs.Panel>
        )}
      </Tabs.Root>
    </Dialog>
  );
}
