import { type ReactElement, useEffect, useState } from 'react';
import type { ResultOf } from '#shared/ipc/contract';
import { HISTORY_NOTICE } from '#shared/sync';
import { errorMessage } from '#shared/text';
import { call, on } from '../api';
import { Button } from '../ui/Button';
import { Checkbox } from '../ui/Checkbox';
import { Field } from '../ui/Field';
import { LastSync } from './LastSync';

export function SyncPage(): ReactElement {
  const [status, setStatus] = useState<ResultOf<'sync.status'>>();
  const [typed, setTyped] = useState<string>();
  const [problem, setProblem] = useState<string>();

  useEffect(() => {
    const load = (): unknown =>
      call('sync.status').then(setStatus, (error) => setProblem(errorMessage(error)));
    load();
    return on('sync.changed', load);
  }, []);

  function act(work: Promise<unknown>): void {
    setProblem(undefined);
    work.catch((error) => setProblem(errorMessage(error)));
  }

  const alert = problem && (
    <p role="alert" className="wrap-anywhere text-danger select-text">
      {problem}
    </p>
  );
  if (!status) return <div>{alert}</div>;
  const { remote, automatic, last, isRunning } = status;
  const address = typed ?? remote ?? '';
  const isNew = address.trim() !== remote;
  const saveRemote = (next: string | null): void =>
    act(call('sync.setRemote', next).then(() => setTyped(undefined)));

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
          if (isRunning) return;
          if (isNew) saveRemote(address);
          else act(call('sync.run'));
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
          <Button type="submit" look="primary" aria-disabled={isRunning} className="aria-disabled:opacity-50">
            {isNew ? 'Save and sync' : 'Sync now'}
          </Button>
          {remote && <Button onClick={() => saveRemote(null)}>Turn off</Button>}
        </div>
      </form>
      {alert}
      {remote && (
        <Checkbox
          label="Sync automatically"
          hint="Soon after a change, and every five minutes while Backscroll is running."
          checked={automatic}
          onChange={(isOn) => {
            setStatus({ ...status, automatic: isOn });
            act(call('sync.setAutomatic', isOn));
          }}
        />
      )}
      {(last || isRunning) && (
        <LastSync
          last={last}
          isRunning={isRunning}
          onSettle={(ids, choice) => act(call('sync.settle', { ids, choice }))}
        />
      )}
    </>
  );
}
