import { clsx } from 'clsx';
import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { plural } from '#shared/base/text';
import type { KeptFileState } from '#shared/ipc/context';
import { call } from '../../state/api';
import { closeContextDialog } from '../../state/layout';
import { projectOf, useChat } from '../../state/open-chat';
import { requestChatOf, useSections } from '../../state/sections';
import { useLatest } from '../../state/use-answer';
import { Button, IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Problem, useAttempt } from '../../ui/Problem';
import { RemoveButton } from '../../ui/Question';
import { chooseFilesToKeep, dropFile, keepFile } from './kept-files';

export default function KeptFilesDialog(): ReactElement {
  const project = useChat(projectOf);
  return (
    <Dialog title="Attached to every prompt" onClose={closeContextDialog}>
      <div className="flex flex-col gap-5 overflow-y-auto p-5">
        <p className="text-muted">These files are read afresh and sent to the model with every prompt.</p>
        <KeptFileList owner="chat" title="This chat" />
        {project && <KeptFileList owner="project" title={`Every chat in ${project}`} />}
      </div>
    </Dialog>
  );
}

/** The open chat's files, or its project's. */
export function KeptFileList({
  owner,
  title,
}: {
  owner: KeptFileState['owner'];
  title: string;
}): ReactElement {
  const changes = useSections((all) => all.changes);
  const files = useLatest(() => call('files.list', requestChatOf()), [changes])?.filter(
    (file) => file.owner === owner,
  );
  const [problem, attempt] = useAttempt();
  return (
    <section aria-label={title} className="flex flex-col gap-1">
      <div className="flex items-center gap-4">
        <h2 className="flex-1 truncate font-semibold">{title}</h2>
        <Button look="link" onClick={() => attempt(chooseFilesToKeep(owner))}>
          Add files…
        </Button>
        {owner === 'project' && (
          <Button look="link" onClick={() => attempt(chooseFilesToKeep(owner, 'folder'))}>
            Add a folder…
          </Button>
        )}
      </div>
      <Problem text={problem} />
      {files?.length === 0 && <p className="text-muted">No files. Text, code, PDF and Word can be added.</p>}
      <ul className="max-h-64 overflow-y-auto">
        {files?.map((file) => (
          <li
            key={file.document ?? file.path}
            className="flex items-center gap-3 border-b py-2 last:border-0"
          >
            <div className="min-w-0 flex-1">
              <p className="font-mono text-xs wrap-anywhere select-text">{file.path}</p>
              <p className={clsx('text-xs', file.problem ? 'text-danger' : 'text-muted')}>{stateOf(file)}</p>
            </div>
            {!file.isConfirmed && (
              <Button aria-label={`Confirm ${file.path}`} onClick={() => attempt(keepFile(owner, file))}>
                Confirm
              </Button>
            )}
            {file.document ? (
              <RemoveButton
                name={file.path}
                loss="It came with an import, and this is the library’s only copy."
                onRemove={() => attempt(dropFile(file))}
              />
            ) : (
              <IconButton icon={X} label={`Remove ${file.path}`} onClick={() => attempt(dropFile(file))} />
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

function stateOf({ isConfirmed, problem, tokens }: KeptFileState): string {
  if (!isConfirmed) return 'Not read until you confirm it on this computer.';
  return problem ?? `≈${plural(tokens, 'token')}`;
}
