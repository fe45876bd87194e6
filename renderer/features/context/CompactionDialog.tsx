import type { ReactNode } from 'react';
import { compactNumber, plural } from '#shared/base/text';
import { describePrice } from '#shared/context/quote';
import { useQuestion } from '../../state/compaction';
import { Button } from '../../ui/Button';
import { Problem } from '../../ui/Problem';
import { Question } from '../../ui/Question';

export function CompactionDialog(): ReactNode {
  const question = useQuestion('compaction');
  if (!question) return null;
  const { model, messages, tokens, requests, cost, overflows, failure, canSend, canFocus, answer } = question;

  return (
    <Question
      title={failure ? 'No summary was made' : 'Summarise the older messages?'}
      answers={
        <>
          {canFocus && <Button onClick={() => answer('focus')}>Use recent messages only</Button>}
          {canSend && <Button onClick={() => answer('send')}>Send as it is</Button>}
          <Button look="primary" onClick={() => answer('summarise')}>
            {failure ? 'Try again' : 'Summarise'}
          </Button>
        </>
      }
      onCancel={() => answer('cancel')}
      className="w-xl"
    >
      <Problem text={failure} />
      <p>
        {overflows && 'This chat is too long for the model. '}To make a summary, {model.id} reads{' '}
        {plural(messages, 'message')} (≈{compactNumber(tokens)} tokens) in about {plural(requests, 'request')}
        . {describePrice(cost)}
      </p>
      <p className="text-muted">
        {failure
          ? 'Every message is as it was. You can also cancel and choose another model.'
          : 'Every message stays in the chat, and you can edit or undo the summary.'}
      </p>
    </Question>
  );
}
