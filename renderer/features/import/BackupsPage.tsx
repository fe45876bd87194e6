import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { plural } from '#shared/base/text';
import { UNTITLED } from '#shared/chat/title';
import type { ListedBackup } from '#shared/ipc/backups';
import { call } from '../../state/api';
import { closeDialog } from '../../state/layout';
import { useOutcome } from '../../state/use-answer';
import { Button, IconButton } from '../../ui/Button';
import { dateAndTime, shortDate } from '../../ui/dates';
import { Folded } from '../../ui/Folded';
import { Checkbox, Field } from '../../ui/Form';
import { FileProblems, Problem, useAttempt } from '../../ui/Problem';
import { startImport } from './run-import';

export function BackupsPage(): ReactElement {
  const { value: list, problem: whyNoList } = useOutcome('backups.list', undefined, 'backups.changed');
  const [problem, attempt] = useAttempt();
  // The box answers the click at once, ahead of the list that confirms it.
  const [isTicked, setTicked] = useState<boolean>();
  const [open, setOpen] = useState<ListedBackup>();
  const [lastOpen, setLastOpen] = useState<string>();
  if (!list) return <Problem text={whyNoList} />;
  if (open) return <BackupChats backup={open} onBack={() => setOpen(undefined)} />;

  return (
    <>
      <Checkbox
        label="Back up every day"
        hint="Keeps 7 days, 4 weeks and 6 months, and copies only what has changed. A chat that you erase is erased from these too."
        checked={(problem ? undefined : isTicked) ?? list.daily}
        onChange={(isOn) => {
          setTicked(isOn);
          attempt(call('backups.setDaily', isOn));
        }}
      />
      <Field label="Backup folder" hint="A folder on another drive also protects you if this one fails.">
        <input readOnly className="field" value={list.folder} />
      </Field>
      <div className="-mt-2 flex flex-wrap gap-2">
        <Button onClick={() => attempt(call('backups.chooseFolder'))}>Change…</Button>
        {/* Not disabled, which would drop the keyboard's focus. */}
        <Button
          aria-disabled={list.isRunning}
          className="aria-disabled:opacity-50"
          onClick={() => attempt(call('backups.run'))}
        >
          {list.isRunning ? 'Backing up…' : 'Back up now'}
        </Button>
      </div>
      <Problem text={problem ?? list.problem} />
      {list.erasingIn.map(({ path, isAway }) => (
        <p key={path} role="status" className="wrap-anywhere text-muted">
          What you erased is still in {path}. It goes as soon as that{' '}
          {isAway ? 'drive is back' : 'folder can be changed'}.
        </p>
      ))}
      {list.backups.length === 0 && <p className="border-t pt-4 text-muted">There is no backup here yet.</p>}
      <ul aria-label="Backups" className="-mx-2 border-t pt-2 empty:hidden">
        {list.backups.map((backup) => (
          <li key={backup.id}>
            <button
              type="button"
              // biome-ignore lint/a11y/noAutofocus: the keyboard returns to the row that it left.
              autoFocus={backup.id === lastOpen}
              className="flex w-full items-center gap-3 rounded-lg px-2 py-1.5 text-left hover:bg-hover"
              onClick={() => {
                setOpen(backup);
                setLastOpen(backup.id);
              }}
            >
              <span className="flex-1">{dateAndTime(backup.time)}</span>
              <span className="text-xs text-muted">
                {!backup.isOwn && 'Another library · '}
                {plural(backup.chats, 'chat')}
                {backup.failed.length > 0 && <span className="text-danger"> · incomplete</span>}
              </span>
              <ChevronRight size={14} className="text-muted" />
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

function BackupChats({ backup, onBack }: { backup: ListedBackup; onBack(): void }): ReactElement {
  const { id, failed } = backup;
  const [query, setQuery] = useState('');
  const { value, problem } = useOutcome('backups.chats', { id, query });

  /** The import's panel, behind this dialog, shows how it goes and what it left out. */
  function restore(chat?: string): Promise<void> {
    closeDialog();
    return startImport({ backup: { id, chat } });
  }

  return (
    <>
      <div className="flex items-center gap-2">
        <IconButton icon={ChevronLeft} label="All backups" className="-ml-1.5" onClick={onBack} />
        <div className="min-w-0 flex-1">
          <h3 className="font-semibold">{dateAndTime(backup.time)}</h3>
          <p className="text-xs text-muted">Restoring only adds. What you have written since stays.</p>
        </div>
        <Button onClick={() => restore()}>Restore all</Button>
      </div>
      {failed.length > 0 && (
        <Folded label={`${plural(failed.length, 'file')} could not be read that day`}>
          <FileProblems problems={failed} />
        </Folded>
      )}
      <input
        // biome-ignore lint/a11y/noAutofocus: the row that had the keyboard has gone.
        autoFocus
        aria-label="Find a chat by its title"
        placeholder="Find a chat by its title"
        className="field"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      <Problem text={problem} />
      {value?.total === 0 && (
        <p className="text-muted">No chat{query && ' with that title'} is in this backup.</p>
      )}
      <ul aria-label="Chats in this backup" className="-mt-2 divide-y empty:hidden">
        {value?.chats.map(({ id, title, updated, isHere }) => (
          <li key={id} className="flex items-center gap-3 py-2">
            <bdi className="min-w-0 flex-1 truncate text-left">{title || UNTITLED}</bdi>
            <span className="shrink-0 text-xs text-muted">
              {!isHere && 'Not in the library · '}
              {shortDate(updated)}
            </span>
            <Button look="link" aria-label={`Restore ${title || UNTITLED}`} onClick={() => restore(id)}>
              Restore
            </Button>
          </li>
        ))}
      </ul>
      {value && value.total > value.chats.length && (
        <p className="text-xs text-muted">
          The latest {value.chats.length} of {value.total.toLocaleString('en')}. Type to find the others.
        </p>
      )}
    </>
  );
}
