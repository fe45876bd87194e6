import type { ReactElement } from 'react';
import { call } from '../../state/api';
import { closeDialog } from '../../state/layout';
import { useAnswer } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';

export default function UnreadableDialog(): ReactElement {
  const files = useAnswer('library.unreadable', undefined, 'library.changed') ?? [];
  return (
    <Dialog title="Unreadable files" onClose={closeDialog} className="w-2xl">
      <p className="px-5 pt-4 text-muted">
        {files.length > 0
          ? 'Backscroll leaves these as they are. Mend one in a text editor and it returns to the list.'
          : 'Every file can be read.'}
      </p>
      <ul className="overflow-y-auto px-5 py-2">
        {files.map(({ path, problem }) => (
          <li key={path} className="flex items-center gap-2 py-2">
            <div className="min-w-0 flex-1 wrap-anywhere select-text">
              <p>{path}</p>
              <p className="text-xs text-muted">{problem}</p>
            </div>
            <Button onClick={() => call('library.revealUnreadable', { path })}>Show in folder</Button>
            <Button onClick={() => call('library.discardUnreadable', { path })}>Discard</Button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
