import { ClipboardPaste, FileUp, FolderOpen } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { closeDialog } from '../../state/layout';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { CaptureSection } from '../capture/CaptureSection';
import { PasteForm } from './PasteForm';
import { chooseAndImport } from './run-import';
import { SourceHints } from './SourceHints';

export default function ImportPage(): ReactElement {
  const [isPasting, setPasting] = useState(false);
  function choose(kind: 'files' | 'folder'): Promise<void> {
    closeDialog();
    return chooseAndImport(kind);
  }
  if (isPasting)
    return (
      <Dialog title="Paste a conversation" onClose={closeDialog} className="h-[36rem] w-4xl">
        <PasteForm onBack={() => setPasting(false)} />
      </Dialog>
    );
  return (
    <Dialog title="Import and capture" onClose={closeDialog} className="w-2xl">
      <div className="flex flex-col gap-6 overflow-y-auto p-5">
        <section aria-labelledby="import-heading" className="flex flex-col gap-3">
          <div>
            <h3 id="import-heading" className="font-semibold">
              Import
            </h3>
            <p className="text-muted">
              Exports, transcripts, folders and zips, which you can also drop on the chat list. Importing a
              newer export adds only what is new.
            </p>
          </div>
          <div className="flex flex-wrap gap-2">
            <Button look="primary" onClick={() => choose('files')}>
              <FileUp size={16} /> Choose files…
            </Button>
            <Button onClick={() => choose('folder')}>
              <FolderOpen size={16} /> Choose a folder…
            </Button>
            <Button onClick={() => setPasting(true)}>
              <ClipboardPaste size={16} /> Paste text…
            </Button>
          </div>
          <SourceHints />
        </section>
        <CaptureSection />
      </div>
    </Dialog>
  );
}
