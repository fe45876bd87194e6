import { FileUp, FolderOpen } from 'lucide-react';
import type { ReactElement } from 'react';
import { closeDialog } from '../app/layout';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { chooseAndImport } from './run-import';

export default function ImportPage(): ReactElement {
  function choose(kind: 'files' | 'folder'): Promise<void> {
    closeDialog();
    return chooseAndImport(kind);
  }
  return (
    <Dialog title="Import and capture" onClose={closeDialog} className="w-2xl">
      <div className="flex flex-col gap-6 overflow-y-auto p-5">
        <div className="flex gap-2">
          <Button look="primary" onClick={() => choose('files')}>
            <FileUp size={16} /> Choose files…
          </Button>
          <Button onClick={() => choose('folder')}>
            <FolderOpen size={16} /> Choose a folder…
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
