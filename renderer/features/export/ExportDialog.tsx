import { CircleAlert, CircleCheck, Lock } from 'lucide-react';
import type { ReactElement } from 'react';
import { plural } from '#shared/base/text';
import type { ExportFormat, ExportProgress, ExportReport } from '#shared/export';
import { call } from '../../state/api';
import { runExport, type Scope, useExport } from '../../state/export-chats';
import { closeDialog } from '../../state/layout';
import { useAnswer } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Checkbox, Choice, type Options } from '../../ui/Form';
import { FileProblems, Problem } from '../../ui/Problem';

export default function ExportDialog(): ReactElement {
  const { isRunning, progress, result, error } = useExport();
  // One button serves all three steps, so the keyboard's focus stays where it is.
  const [label, act] = result
    ? ['Done', closeDialog]
    : isRunning
      ? ['Cancel', () => call('export.cancel')]
      : ['Choose a folder…', runExport];
  return (
    <Dialog title="Export" onClose={closeDialog}>
      <form
        className="flex min-h-0 flex-col"
        onSubmit={(event) => {
          event.preventDefault();
          event.currentTarget.querySelector<HTMLElement>('[type=submit]')?.focus();
          void act();
        }}
      >
        <div className="flex flex-col gap-4 overflow-y-auto px-5 py-4">
          {!result &&
            (isRunning && progress ? (
              <Progress {...progress} />
            ) : (
              <>
                <ExportChoices />
                <AgentActions />
                <PrivateChats />
              </>
            ))}
          <div role="status" className="empty:absolute">
            {result && <Result {...result} />}
          </div>
        </div>
        <div className="flex items-center justify-end gap-2 border-t px-5 py-3">
          {error ? (
            <Problem text={error} className="min-w-0 flex-1" />
          ) : (
            !result && <p className="flex-1 text-xs text-muted">No file is ever overwritten.</p>
          )}
          {result && result.exported > 0 && (
            <Button onClick={() => call('export.reveal')}>Show in folder</Button>
          )}
          <Button type="submit" look={isRunning ? 'plain' : 'primary'}>
            {label}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

function AgentActions(): ReactElement | null {
  const { ids, scope, includeActions = false } = useExport();
  const hasActions = useAnswer('work.hasActions', scope === 'chosen' ? { ids } : {}, 'library.changed');
  if (!hasActions || scope === 'backup') return null;
  return (
    <Checkbox
      label="Include what the agent did"
      hint="Its files and commands, with any diffs and output that were kept."
      checked={includeActions}
      onChange={(checked) => useExport.setState({ includeActions: checked })}
    />
  );
}

function PrivateChats(): ReactElement | null {
  const { ids, scope, includePrivate } = useExport();
  const ofAll = useAnswer('export.countPrivate', {}, 'library.changed');
  const ofChosen = useAnswer('export.countPrivate', { ids }, 'library.changed');
  const count = scope === 'chosen' ? ofChosen : ofAll;
  if (!count) return null;
  const chats = plural(count, 'private chat');
  if (scope === 'all')
    return (
      <Checkbox
        label="Include private chats"
        hint={`${chats} will be ${includePrivate ? 'exported' : 'left out'}.`}
        checked={includePrivate}
        onChange={(checked) => useExport.setState({ includePrivate: checked })}
      />
    );
  return (
    <p className="flex items-center gap-2">
      <Lock size={14} />
      {scope === 'chosen' && ids.length === 1 ? 'This chat is private.' : `This includes ${chats}.`}
    </p>
  );
}

function Progress({ done, total }: ExportProgress): ReactElement {
  return (
    <div>
      <p>
        Writing {(done + 1).toLocaleString('en')} of {total.toLocaleString('en')}…
      </p>
      <progress aria-label="Export progress" value={done} max={total} className="mt-1.5" />
    </div>
  );
}

function Result({
  summary,
  path,
  exported,
  failed,
  cancelled,
}: ExportReport & { summary: string }): ReactElement {
  return (
    <div className="flex gap-2">
      {failed.length > 0 || cancelled ? (
        <CircleAlert size={16} className="mt-0.5 text-danger" />
      ) : (
        <CircleCheck size={16} className="mt-0.5 text-accent" />
      )}
      <div className="min-w-0 wrap-anywhere select-text">
        <p>{summary}</p>
        {exported > 0 && <p className="text-xs/5 text-muted">{path}</p>}
        <FileProblems problems={failed} />
      </div>
    </div>
  );
}

const FORMATS: Required<Options<ExportFormat>> = {
  markdown: ['Markdown', 'For notes apps and editors'],
  html: ['Web page', 'One file that opens offline'],
  pdf: ['PDF', 'For printing and sharing'],
  json: ['Backscroll JSON', 'With every branch and attachment'],
  yaicli: ['YAICLI', 'For its chats folder'],
  aico: ['aico', 'A project folder for each chat'],
  localgpt: ['LocalGPT', 'For its sessions folder'],
  dotaios: ['DotAIOS', 'Sessions and their index'],
};

export function ExportChoices(): ReactElement {
  const { ids, scope, format } = useExport();
  const scopes: Options<Scope> = {
    ...(ids.length > 0 && {
      chosen: ids.length > 1 ? [plural(ids.length, 'chat'), 'Your selection'] : ['This chat', 'On its own'],
    }),
    all: ['All chats', 'Archived ones too'],
    backup: ['Backup', 'All in one zip'],
  };
  return (
    <>
      <Choice
        legend="What to export"
        options={scopes}
        value={scope}
        onChange={(value) => useExport.setState({ scope: value })}
        layout="auto-cols-fr grid-flow-col"
      />
      {scope === 'backup' ? (
        <p className="text-muted">
          A backup holds your chats, attachments, Trash, memory, skills and settings, but no keys. To restore
          it, drop the zip on the chat list.
        </p>
      ) : (
        <Choice
          legend="Format"
          options={FORMATS}
          value={format}
          onChange={(value) => useExport.setState({ format: value })}
          layout="grid-cols-2"
        />
      )}
    </>
  );
}
