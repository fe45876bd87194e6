import type { ReactElement } from 'react';
import { compactNumber, dollars } from '#shared/base/text';
import { priceOfSending } from '#shared/context/quote';
import { useQuestion } from '../../state/compaction';
import { Button } from '../../ui/Button';
import { Question } from '../../ui/Question';

export function ModelCostDialog(): ReactElement | null {
  const request = useQuestion('cost');
  if (!request) return null;
  const { model, tokens, answer } = request;
  const price = priceOfSending(model, tokens);
  return (
    <Question
      title={
        price === undefined ? 'Send this large prompt?' : `Send this prompt for about ${dollars(price)}?`
      }
      answers={
        <Button look="primary" onClick={() => answer('send')}>
          Send anyway
        </Button>
      }
      onCancel={() => answer('cancel')}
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
