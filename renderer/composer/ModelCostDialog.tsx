import type { ReactElement } from 'react';
import { priceOfSending } from '#shared/models/quote';
import { compactNumber, dollars } from '#shared/text';
import { dearRequest } from '../chat/approve-request';
import { useDraftKey } from '../chat/open-chat';
import { Button } from '../ui/Button';
import { Question } from '../ui/Question';

export function ModelCostDialog(): ReactElement | null {
  const request = dearRequest.useAsked(useDraftKey());
  if (!request) return null;
  const { model, tokens, answer } = request;
  const price = priceOfSending(model, tokens);
  return (
    <Question
      title={
        price === undefined ? 'Send this large prompt?' : `Send this prompt for about ${dollars(price)}?`
      }
      answers={
        <Button look="primary" onClick={() => answer(true)}>
          Send anyway
        </Button>
      }
      onCancel={() => answer(false)}
    >
      <p>
        It sends about {compactNumber(tokens)} tokens to {model.id}
        {price === undefined && ', whose price is not known'}
        {model.isPriceEstimated && ', whose price is not known, so this is a cautious estimate'}. The reply is
        billed on top, and each later prompt sends this history again.
      </p>
      <p className="text-muted">To send less, cancel and drag the history slider to the right.</p>
    </Question>
  );
}
