import { type ReactElement, useState } from 'react';
import { plural } from '#shared/base/text';
import type { ToolStatus } from '#shared/capture';
import { isAbove, type Keep } from '#shared/chat/actions';
import { call } from '../../state/api';
import { Button } from '../../ui/Button';
import { Choice, type Options } from '../../ui/Form';
import { Question } from '../../ui/Question';
import { notify } from '../../ui/Toasts';

export const SUGGESTED: Keep = 'actions';

const LEVELS: Required<Options<Keep>> = {
  words: ['Words', 'Your prompts and the replies'],
  actions: ['Actions (suggested)', 'Also files, commands, failures and cost'],
  details: ['Details', 'Also diffs and clipped output'],
};

interface KeepChoiceProps {
  status: ToolStatus;
  keep: Keep;
  onChange(keep: Keep): void;
}

/** While capture is on, a choice takes effect at once. Nothing is erased without a question. */
export function KeepChoice({ status, keep, onChange }: KeepChoiceProps): ReactElement {
  const { tool, enabled, holdingMore } = status;
  const [isAsking, setAsking] = useState(false);
  const lost = enabled && keep !== 'words' ? 'diffs and output' : 'actions';

  async function choose(level: Keep): Promise<void> {
    onChange(level);
    const holding = enabled ? await call('capture.enable', { tool, keep: level }) : 0;
    setAsking(holding > 0 && isAbove(keep, level));
  }

  async function erase(): Promise<void> {
    setAsking(false);
    notify(`Erased the ${lost} of ${plural(await call('capture.trim', tool), 'chat')}`);
  }

  return (
    <>
      <Choice legend="What to keep" options={LEVELS} value={keep} onChange={choose} layout="grid-cols-3" />
      {holdingMore > 0 && (!enabled || keep === status.keep) && (
        <p className="text-xs/5 text-muted">
          Earlier {lost} are still in {plural(holdingMore, 'saved chat')}.{' '}
          <Button look="link" className="underline" onClick={() => setAsking(true)}>
            Erase them…
          </Button>
        </p>
      )}
      {isAsking && (
        <Question
          title={`Erase the ${lost}?`}
          onCancel={() => setAsking(false)}
          answers={
            <Button look="danger" onClick={erase}>
              Erase
            </Button>
          }
        >
          <p>
            The prompts and replies stay. The {lost} go from this library and its Trash, and from your other
            computers when they sync. Restoring a backup does not bring them back.
          </p>
        </Question>
      )}
    </>
  );
}
