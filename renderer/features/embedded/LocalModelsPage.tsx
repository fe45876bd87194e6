import { FolderOpen } from 'lucide-react';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { errorMessage } from '#shared/base/errors';
import type { LocalModelsStatus } from '#shared/models/local';
import { call, on } from '../../state/api';
import { Button } from '../../ui/Button';
import { Problem, useAttempt } from '../../ui/Problem';
import { notify } from '../../ui/Toasts';
import { InstalledRow } from './InstalledRow';
import { OfferRow } from './OfferRow';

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
