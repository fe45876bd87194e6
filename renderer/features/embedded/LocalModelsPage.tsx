import { FolderOpen, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { useEffect, useRef, useState } from 'react';
import { errorMessage } from '#shared/base/errors';
import type { LocalModelsStatus } from '#shared/models/local';
import { EMBEDDED, fileSize, type InstalledModel, type OfferStatus } from '#shared/models/local';
import { call, on } from '../../state/api';
import { chooseModel } from '../../state/chat-model';
import { Button, IconButton } from '../../ui/Button';
import { Problem, useAttempt } from '../../ui/Problem';
import { RemoveButton } from '../../ui/Question';
import { notify } from '../../ui/Toasts';

/** `onChosen` runs when the user has picked a model to chat with. */
export function LocalModelsPage({ onChosen }: { onChosen(): void }): ReactElement {
  const [status, setStatus] = useState<LocalModelsStatus>();
  const [problem, attempt] = useAttempt();
  const page = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    void call('embedded.status').then(setStatus);
    return on('embedded.changed', setStatus);
  }, []);

  // A download outlives the page. While that is open, its rows tell how it ended.
  function download(id: string): void {
    attempt(
      call('embedded.download', { id }).then(
        (isReady) => isReady && !page.current && notify(`${id} is ready.`),
        (error) =>
          page.current ?? notify(`${id} was not downloaded. ${errorMessage(error)}`, { isError: true }),
      ),
    );
  }

  const remove = (id: string): void => attempt(call('embedded.remove', { id }));
  const { installed = [], offers = [] } = status ?? {};
  return (
    <>
      <p ref={page} className="text-muted">
        These models run inside Backscroll. They need no key, cost nothing, and your chats stay on this
        computer. They know less than a provider’s models, and make more mistakes.
      </p>
      {installed.length > 0 && (
        <ul aria-label="On this computer" className="divide-y rounded-xl border">
          {installed.map((model) => (
            <InstalledRow
              key={model.id}
              model={model}
              onChosen={onChosen}
              onRemove={() => remove(model.id)}
            />
          ))}
        </ul>
      )}
      {offers.length > 0 && (
        <section className="flex flex-col gap-2">
          <h3 className="font-medium">Download from Hugging Face</h3>
          <ul aria-label="To download" className="divide-y rounded-xl border">
            {offers.map((offer) => (
              <OfferRow
                key={offer.id}
                offer={offer}
                isSuggested={offer.isSuggested && installed.length === 0}
                mustWait={offers.some(({ progress }) => progress)}
                onDownload={() => download(offer.id)}
                onDiscard={() => remove(offer.id)}
              />
            ))}
          </ul>
        </section>
      )}
      {status && installed.length + offers.length === 0 && (
        <p>This computer has too little memory for the models that Backscroll can download.</p>
      )}
      <Problem text={problem} />
      <Button className="self-start" onClick={() => attempt(call('embedded.chooseFile'))}>
        <FolderOpen size={15} /> Choose a GGUF file…
      </Button>
    </>
  );
}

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
