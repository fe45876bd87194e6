import { Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { useEffect } from 'react';
import type { MeaningState } from '#shared/meaning';
import { describeCoverage } from '#shared/meaning';
import { fileSize } from '#shared/models/local';
import { call } from '../../state/api';
import { useOutcome } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Checkbox } from '../../ui/Form';
import { Problem } from '../../ui/Problem';

const choose = (enabled: boolean): Promise<void> => call('meaning.choose', { enabled });

export const useMeaning = (): MeaningState | undefined =>
  useOutcome('meaning.state', undefined, 'meaning.changed').value;

/** What it is doing, or undefined if there is nothing to say. */
function progressOf(state: MeaningState): string | undefined {
  const { enabled, download, embedded, total, isOnBattery, secondsLeft } = state;
  if (download)
    return download.done < download.total
      ? `Downloading the model: ${fileSize(download.done)} of ${fileSize(download.total)}`
      : 'Getting the model ready…';
  if (!enabled || embedded === total) return undefined;
  return isOnBattery
    ? `${describeCoverage(state)} It goes on when you plug in.`
    : describeCoverage(state, secondsLeft);
}

const offerOf = ({ downloadBytes }: MeaningState): string =>
  `Find chats by what they were about, in any language. Nothing leaves this computer.${downloadBytes ? ` It downloads a model of ${fileSize(downloadBytes)}.` : ''}`;

/** In Search: the offer until it is answered, and then the progress until there is none. */
export function MeaningBar({ state, onAnswered }: { state?: MeaningState; onAnswered(): void }): ReactNode {
  const isEnabled = state?.enabled;
  useEffect(() => void (isEnabled && call('meaning.warm')), [isEnabled]);
  if (!state || state.total === 0) return null;
  const { enabled, isDeclined, download, problem } = state;
  const text = progressOf(state) ?? (enabled || isDeclined ? undefined : offerOf(state));
  if (!text && !problem) return null;
  const answer = (isWanted: boolean): void => {
    void choose(isWanted);
    onAnswered();
  };
  return (
    <section
      aria-label="Search by meaning"
      className="flex min-h-10 items-center gap-3 border-t px-4.5 py-1.5 text-xs text-muted"
    >
      <Sparkles size={14} className="shrink-0" />
      {problem ? (
        <Problem text={problem} className="flex-1" />
      ) : (
        <p className="flex-1 tabular-nums">{text}</p>
      )}
      {!download && (problem || !enabled) && (
        <Button look="link" className="font-medium" onClick={() => answer(true)}>
          {problem ? 'Try again' : 'Search by meaning'}
        </Button>
      )}
      {!enabled && (
        <Button look="link" className="w-16 text-muted" onClick={() => answer(false)}>
          {download ? 'Cancel' : 'No thanks'}
        </Button>
      )}
    </section>
  );
}

export function MeaningSetting(): ReactNode {
  const state = useMeaning();
  if (!state) return null;
  return (
    <>
      <Checkbox
        label="Search by meaning"
        hint={progressOf(state) ?? offerOf(state)}
        checked={state.enabled || !!state.download}
        onChange={choose}
      />
      <Problem text={state.problem} />
    </>
  );
}
