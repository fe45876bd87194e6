import { type ReactElement, useState } from 'react';
import { plural } from '#shared/base/text';
import { agentLabel } from '#shared/chat/agents';
import { call } from '../../state/api';
import { closeDialog } from '../../state/layout';
import { usePagedRows } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { shortDate } from '../../ui/dates';
import { RowList } from '../../ui/RowList';

const loadTrash = (offset: number, limit: number) => call('trash.list', { offset, limit });

export default function TrashDialog(): ReactElement {
  const rows = usePagedRows(loadTrash);
  const [isConfirming, setConfirming] = useState(false);
  const count = plural(rows.total ?? 0, 'chat');
  return (
    <Dialog title="Trash" onClose={closeDialog} className="h-120 w-xl">
      {rows.total === 0 ? (
        <p className="m-auto text-muted">The Trash is empty.</p>
      ) : (
        <>
          <RowList rows={rows} rowHeight={52} className="flex-1">
            {({ id, title, agent, updated }) => (
              <div key={id} className="flex h-13 items-center gap-3 px-5">
                <div className="min-w-0 flex-1">
                  <p dir="auto" className="truncate text-left">
                    {title}
                  </p>
                  <p className="text-xs text-muted">
                    {agentLabel(agent)} · {shortDate(updated)}
                  </p>
                </div>
                <Button aria-label={`Restore ${title}`} onClick={() => call('trash.restore', { ids: [id] })}>
                  Restore
                </Button>
              </div>
            )}
          </RowList>
          <div className="flex items-center gap-2 border-t px-5 py-3">
            <p className="flex-1 text-muted">
              {isConfirming ? `Erase ${count} for good? This cannot be undone.` : count}
            </p>
            {!isConfirming && <Button onClick={() => call('trash.restoreAll')}>Restore all</Button>}
            <Button onClick={() => setConfirming(!isConfirming)}>
              {isConfirming ? 'Cancel' : 'Empty Trash…'}
            </Button>
            {isConfirming && (
              <Button look="danger" onClick={() => call('trash.empty')}>
                Erase
              </Button>
            )}
          </div>
        </>
      )}
    </Dialog>
  );
}
