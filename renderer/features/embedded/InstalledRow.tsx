import type { ReactElement } from 'react';
import { EMBEDDED, fileSize, type InstalledModel } from '#shared/models/local';
import { chooseModel } from '../../state/chat-model';
import { Button } from '../../ui/Button';
import { RemoveButton } from '../../ui/RemoveButton';

interface InstalledRowProps {
  model: InstalledModel;
  onChosen(): void;
  onRemove(): void;
}

export function InstalledRow({ model, onChosen, onRemove }: InstalledRowProps): ReactElement {
  const { id, path, bytes, isDownloaded, isMissing } = model;
  return (
    <li className="flex items-center gap-2 px-4 py-2.5">
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">{id}</p>
        <p className="truncate text-xs text-muted" title={path}>
          {isMissing ? <span className="text-danger">The file is missing</span> : fileSize(bytes)} ·{' '}
          {isDownloaded ? 'Downloaded' : path}
        </p>
      </div>
      <RemoveButton
        name={id}
        loss={isDownloaded && !isMissing ? 'Its file is deleted. You can download it again.' : undefined}
        onRemove={onRemove}
      />
      <Button
        className="w-24"
        aria-label={`Use ${id}`}
        disabled={isMissing}
        onClick={() => chooseModel({ provider: EMBEDDED, model: id }).then(onChosen)}
      >
        Use
      </Button>
    </li>
  );
}
