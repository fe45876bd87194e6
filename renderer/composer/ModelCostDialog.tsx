import type { ReactElement } from 'react';
import { priceOfSending } from '#shared/models/quote';
import { compactNumber, dollars } from '#shared/text';
import { useDearRequest } from '../chat/approve-request';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';

export function ModelCostDialog(): ReactElement | null {
  const { request } = useDearRequest();
  if (!request) return null;
  const { model, tokens, answer } = request;
  const price = priceOfSending(model, tokens);
  return (
    <Dialog
      title={
        price === undefined ? 'Send this large prompt?' : `Send this prompt for about ${dollars(price)}?`
      }
      onClose={() => answer(false)}
      className="w-md"
    >
      <div className="flex flex-col gap-3 p-5">
        <p>
          It sends about {compactNumber(tokens)} tokens to {model.id}
          {price === undefined && ', whose price is not known'}. The reply is billed on top, and each later
          prompt sends this history again.
        </p>
        <p className="text-muted">To send less, cancel and drag the history slider to the right.</p>
        <div className="mt-1 flex justify-end gap-2">
          <Button onClick={() => answer(false)}>Cancel</Button>
          <Button look="primary" onClick={() => answer(true)}>
            Send anyway
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
