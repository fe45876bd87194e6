import { clsx } from 'clsx';
import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { plural } from '#shared/base/text';
import type { KeptFileState } from '#shared/ipc/context';
import { call } from '../../state/api';
import { closeContextDialog } from '../../state/layout';
import { useChat } from '../../state/open-chat';
import { requestChatOf, useSections } from '../../state/sections';
import { useLatest } from '../../state/use-answer';
import { Button, IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Problem, useAttempt } from '../../ui/Problem';
import { chooseFilesToKeep, dropFile, keepFile } from './kept-files';

export default function KeptFilesDialog(): ReactElement {
  const project = useChat(({ view }) => view?.head.project);
  const changes = useSections((all) => all.changes);
  const files = useLatest(() => call('files.list', requestChatOf()), [changes]);
  const [problem, attempt] = useAttempt();

  const group = (owner: KeptFileState['owner'], title: string, addLabel: string): ReactElement => {
    const own = files?.filter((file) => file.owner === owner);
    return (
      <section aria-label={title} className="flex flex-col gap-1">
        <div className="flex items-center justify-between gap-3">
          <h3 className="truncate font-semibold">{title}</h3>
          <Button onClick={() => attempt(chooseFilesToKeep(owner))}>{addLabel}</Button>
        </div>
        {own?.length === 0 && <p className="text-muted">No files.</p>}
        <ul>
          {own?.map((file) => (
            <li key={file.path} className="flex items-center gap-3 border-b py-2 last:border-0">
              <div className="min-w-0 flex-1">
                <p className="font-mono text-xs wrap-anywhere select-text">{file.path}</p>
                <p className={clsx('text-xs', file.problem ? 'text-danger' : 'text-muted')}>
                  {stateOf(file)}
                </p>
              </div>
              {!file.isConfirmed && (
                <Button aria-label={`Confirm ${file.path}`} onClick={() => attempt(keepFile(owner, file))}>
                  Confirm
                </Button>
              )}
              <IconButton icon={X} label={`Remove ${file.path}`} onClick={() => attempt(dropFile(file))} />
            </li>
          ))}
        </ul>
      </section>
    );
  };

  return (
    <Dialog title="Files in context" onClose={closeContextDialog}>
      <div className="flex flex-col gap-5 overflow-y-auto p-5">
        <p className="text-muted">
          These text files are read afresh and sent to the model with every prompt.
        </p>
        <Problem text={problem} />
        {group('chat', 'This chat', 'Add files…')}
        {project && group('project', `Every chat in ${project}`, 'Add to the project…')}
      </div>
    </Dialog>
  );
}

function stateOf({ isConfirmed, problem, tokens }: KeptFileState): string {
  if (!isConfirmed) return 'Not read until you confirm it on this computer.';
  return problem ?? `≈${plural(tokens, 'token')}`;
}
