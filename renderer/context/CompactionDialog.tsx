import type { ReactNode } from 'react';
import { compactNumber, dollars, plural } from '#shared/text';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { useCompactionQuestion } from './compaction';

export function CompactionDialog(): ReactNode {
  const { question } = useCompactionQuestion();
  if (!question) return null;
  const { model, messages, tokens, requests, cost, overflows, failure, canSend, canFocus, answer } = question;
  const price =
    cost === undefined
      ? 'Its price is not known.'
      : cost
        ? `That costs up to about ${dollars(cost)}.`
        : 'That is free.';
  return (
    <Dialog
      title={failure ? 'No summary was made' : 'Summarise the older messages?'}
      onClose={() => answer('cancel')}
      className="w-xl"
    >
      <div className="flex flex-col gap-3 p-5">
        {failure && (
          <p role="alert" className="wrap-anywhere text-danger select-text">
            {failure}
          </p>
        )}
        <p>
          {overflows && 'This chat is too long for the model. '}To make a summary, {model.id} reads{' '}
          {plural(messages, 'message')} (≈{compactNumber(tokens)} tokens) in about{' '}
          {plural(requests, 'request')}. {price}
        </p>
        <p className="text-muted">
          {failure
            ? 'Every message is as it was. You can also cancel and choose another model.'
            : 'Every message stays in the chat, and you can edit or undo the summary.'}
        </p>
        <div className="mt-1 flex flex-wrap justify-end gap-2">
          <Button onClick={() => answer('cancel')}>Cancel</Button>
          {canFocus && <Button onClick={() => answer('focus')}>Use recent messages only</Button>}
          {canSend && <Button onClick={() => answer('send')}>Send as it is</Button>}
          <Button look="primary" onClick={() => answer('summarise')}>
            {failure ? 'Try again' : 'Summarise'}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
