import { Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { fileSize, type OfferStatus } from '#shared/models/local';
import { call } from '../../state/api';
import { Button, IconButton } from '../../ui/Button';
import { Problem } from '../../ui/Problem';

interface OfferRowProps {
  offer: OfferStatus;
  isSuggested: boolean;
  /** One download runs at a time. */
  mustWait: boolean;
  onDownload(): void;
  onDiscard(): void;
}

export function OfferRow({
  offer,
  isSuggested,
  mustWait,
  onDownload,
  onDiscard,
}: OfferRowProps): ReactElement {
  const { id, about, progress, problem, bytesKept } = offer;
  const action = progress ? 'Cancel' : bytesKept ? 'Resume' : 'Download';
  return (
    <li className="flex flex-col gap-2 px-4 py-2.5">
      <div className="flex items-center gap-2">
        <div className="min-w-0 flex-1">
          <p className="font-medium">
            {id}
            {isSuggested && (
              <span className="ml-2 rounded-md bg-accent-wash px-1.5 py-0.5 text-xs font-normal">
                Suggested
              </span>
            )}
          </p>
          <p className="text-xs text-muted">{about}</p>
          <p className="text-xs text-muted tabular-nums">{factsOf(offer)}</p>
        </div>
        {action === 'Resume' && (
          <IconButton icon={Trash2} label={`Discard the download of ${id}`} onClick={onDiscard} />
        )}
        <Button
          look={isSuggested && !mustWait ? 'primary' : 'plain'}
          className="w-24"
          aria-label={`${action} ${id}`}
          disabled={mustWait && !progress}
          onClick={progress ? () => call('embedded.cancel') : onDownload}
        >
          {action}
        </Button>
      </div>
      {progress && <progress aria-label={id} value={progress.done} max={progress.total} />}
      <Problem text={problem} className="text-xs" />
    </li>
  );
}

function factsOf({ bytes, licence, bytesKept, progress }: OfferStatus): string {
  if (progress) {
    const { done, total } = progress;
    return done === total ? 'Checking the file…' : `${fileSize(done)} of ${fileSize(total)}`;
  }
  const kept = bytesKept > 0 && `${fileSize(bytesKept)} downloaded`;
  return [`About ${fileSize(bytes)}`, `${licence} licence`, kept].filter(Boolean).join(' · ');
}
