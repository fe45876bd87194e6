import { type ReactElement, useEffect, useState } from 'react';
import { HISTORY_NOTICE } from '#shared/sync';
import { call } from '../../state/api';
import { useOutcome } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Checkbox } from '../../ui/Checkbox';
import { Field } from '../../ui/Field';
import { Problem, useAttempt } from '../../ui/Problem';
import { LastSync } from './LastSync';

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
      <div>
        <h3 className="font-semibold">Sync with your own git remote</h3>
        <p className="text-muted">
          Keeps chats, attachments, memory and skills the same on each of your computers. {HISTORY_NOTICE}
        </p>
      </div>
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
