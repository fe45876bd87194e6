import type { ReactElement } from 'react';
import { closeDialog } from '../../state/layout';
import { Dialog } from '../../ui/Dialog';
import { TrashTable } from '../table/TablePage';

export default function TrashDialog(): ReactElement {
  return (
    <Dialog title="Trash" onClose={closeDialog} className="h-150 w-250">
      <TrashTable />
    </Dialog>
  );
}
