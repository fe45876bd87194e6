import { clsx } from 'clsx';
import { type ReactElement, useEffect, useState } from 'react';
import { describeSync, HISTORY_NOTICE, type SyncResult } from '#shared/sync';
import { call } from '../../state/api';
import { useOutcome } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { dateAndTime } from '../../ui/dates';
import { Checkbox, Field } from '../../ui/Form';
import { Heading } from '../../ui/Parts';
import { FileProblems, Problem, useAttempt } from '../../ui/Problem';

export function SyncPage(): ReactElement {
  const { value: status, problem: whyNoStatus } = useOutcome('sync.status', undefined, 'sync.changed');
  const [typed, setTyped] = useState<string>();
  // The box answers the click at once, ahead of the status that confirms it.
  const [isTicked, setTicked] = useState<boolean>();
  const [problem, attempt] = useAttempt();
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new status or a failure settles it.
  useEffect(() => setTicked(undefined), [status?.automatic, problem]);
  if (!status) return <Problem text={whyNoStatus} />;
  const { remote, automatic, last, isRunning } = status;
  const address = typed ?? remote ?? '';
  const isNew = address.trim() !== remote;
  const saveRemote = (next: string | null): void =>
    attempt(call('sync.setRemote', next).then(() => setTyped(undefined)));

  return (
    <>
      <Heading title="Sync with your own git remote">
        Keeps chats, attachments, memory and skills the same on each of your computers. {HISTORY_NOTICE}
      </Heading>
      <form
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          if (isNew) saveRemote(address);
          else if (!isRunning) attempt(call('sync.run'));
        }}
      >
        <Field label="Remote" hint="A private repository, reached with your own git and its credentials.">
          <input
            className="field"
            required
            spellCheck={false}
            placeholder="git@github.com:you/chats.git"
            value={address}
            onChange={(event) => setTyped(event.target.value)}
          />
        </Field>
        <div className="flex gap-2">
          {/* Not disabled, which would drop the keyboard's focus. */}
          <Button
            type="submit"
            look="primary"
            aria-disabled={isRunning && !isNew}
            className="aria-disabled:opacity-50"
          >
            {isNew ? 'Save and sync' : 'Sync now'}
          </Button>
          {remote && <Button onClick={() => saveRemote(null)}>Turn off</Button>}
        </div>
      </form>
      <Problem text={problem} />
      {remote && (
        <Checkbox
          label="Sync automatically"
          hint="Soon after a change, and every five minutes while Backscroll is running."
          checked={isTicked ?? automatic}
          onChange={(isOn) => {
            setTicked(isOn);
            attempt(call('sync.setAutomatic', isOn));
          }}
        />
      )}
      {(last || isRunning) && (
        <LastSync
          last={last}
          isRunning={isRunning}
          onSettle={(ids, choice) => attempt(call('sync.settle', { ids, choice }))}
        />
      )}
    </>
  );
}

/** A first sync of a large history may find hundreds. */
const SHOWN = 50;

interface LastSyncProps {
  last: SyncResult | null;
  isRunning: boolean;
  onSettle(ids: string[], choice: 'erase' | 'allow'): void;
}

export function LastSync({ last, isRunning, onSettle }: LastSyncProps): ReactElement {
  const { secrets = [], failed = [] } = last ?? {};
  const hasStopped = !isRunning && (last?.error || secrets.length > 0);
  const choices = (ids: string[], suffix = ''): ReactElement => (
    <>
      <Button look="danger" disabled={isRunning} onClick={() => onSettle(ids, 'erase')}>
        Erase{suffix}
      </Button>
      <Button disabled={isRunning} onClick={() => onSettle(ids, 'allow')}>
        Let{suffix} through
      </Button>
    </>
  );
  return (
    <section aria-label="Last sync" className="flex flex-col gap-3 border-t pt-4">
      <div>
        <p
          role="status"
          className={clsx('wrap-anywhere font-medium select-text', hasStopped && 'text-danger')}
        >
          {isRunning || !last ? 'Syncing…' : describeSync(last)}
        </p>
        {last && (
          <p className="text-xs text-muted">
            {dateAndTime(last.time)}
            {secrets.length > 0 && ' · Erasing puts [redacted] in its place, and cannot be undone.'}
          </p>
        )}
      </div>
      {secrets.length > 0 && (
        <ul aria-label="Possible secrets" className="divide-y rounded-xl border">
          {secrets.slice(0, SHOWN).map(({ id, label, excerpt }) => (
            <li key={id} className="flex items-center gap-2 px-3 py-2">
              <div className="min-w-0 flex-1">
                <p className="truncate font-medium">{label}</p>
                <p className="wrap-anywhere font-mono text-xs text-muted">{excerpt}</p>
              </div>
              {choices([id])}
            </li>
          ))}
          {secrets.length > 1 && (
            <li className="flex items-center gap-2 px-3 py-2">
              <p className="flex-1 text-muted">{secrets.length} in all</p>
              {choices(
                secrets.map(({ id }) => id),
                ' all',
              )}
            </li>
          )}
        </ul>
      )}
      <FileProblems problems={failed} />
    </section>
  );
}
