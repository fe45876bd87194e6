import type { ReactElement } from 'react';
import { compactNumber } from '#shared/base/text';
import { describePrice } from '#shared/context/quote';
import { call } from '../../state/api';
import { type Errand, runErrand, useErrand } from '../../state/errands';
import { Button } from '../../ui/Button';
import { Question } from '../../ui/Question';

const WORDS = {
  note: ['Note what matters?', 'adds what is worth remembering to today’s log', 'Note'],
  summarise: [
    'Summarise this chat?',
    'saves its decisions, open threads and action items as a record of their own. Agents that you have connected can read it, unless the chat is private',
    'Summarise',
  ],
} as const;

const close = (): void => useErrand.setState({ errand: undefined });

function begin(errand: Errand): Promise<void> {
  useErrand.setState({ errand: { ...errand, done: 0 } });
  return runErrand(errand).finally(close);
}

export function ErrandDialog(): ReactElement | null {
  const { errand } = useErrand();
  if (!errand) return null;
  const { kind, chat, model, tokens, pieces, cost, done } = errand;
  const [title, outcome, action] = WORDS[kind];
  const hasBegun = done !== undefined;
  const cancel = (): unknown => (hasBegun ? call('memory.cancel', { chat }) : close());
  return (
    <Question
      title={title}
      answers={
        <Button look="primary" disabled={hasBegun} onClick={() => begin(errand)}>
          {action}
        </Button>
      }
      onCancel={cancel}
    >
      <p>
        {model.model} reads about {compactNumber(tokens)} tokens{pieces > 1 && `, in ${pieces} pieces`}, and{' '}
        {outcome}.
      </p>
      <p className="text-muted">{describePrice(cost)}</p>
      {hasBegun && <progress aria-label="Read so far" value={done || undefined} />}
    </Question>
  );
}
