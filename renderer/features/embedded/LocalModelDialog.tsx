import type { ReactElement } from 'react';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { LocalModelsPage } from './LocalModelsPage';

interface LocalModelDialogProps {
  onClose(): void;
  onConnectServer(): void;
}

export default function LocalModelDialog({ onClose, onConnectServer }: LocalModelDialogProps): ReactElement {
  return (
    <Dialog title="Use a local model" onClose={onClose}>
      <div className="flex flex-col gap-4 overflow-y-auto p-5">
        <LocalModelsPage onChosen={onClose} />
      </div>
      <p className="border-t px-5 py-3 text-muted">
        Already have models in another app?{' '}
        <Button look="link" onClick={onConnectServer}>
          Connect Ollama or LM Studio
        </Button>
      </p>
    </Dialog>
  );
}
