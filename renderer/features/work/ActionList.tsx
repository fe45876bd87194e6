import { clsx } from 'clsx';
import { type ReactElement, type ReactNode, useState } from 'react';
import { outcomeOf, type Run, VERBS } from '#shared/chat/describe-actions';
import type { Action } from '#shared/chat/schema';
import { call } from '../../state/api';
import { useLatest } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { Folded } from '../../ui/Folded';
import { Diff, LineCounts } from './Diff';

const AT_ONCE = 200;

export interface RunProps {
  chat: string;
  message: string;
  run: Run;
}

export default function ActionList({ chat, message, run }: RunProps): ReactElement {
  const actions = useLatest(
    () => call('work.actions', { id: chat, message, at: run.at }),
    [chat, message, run],
  );
  return (
    <ol aria-label="Actions" className="flex flex-col text-xs/5 [font-variant-ligatures:none]">
      <InParts items={actions ?? []}>
        {(action) => (
          <li key={action.id} className={clsx(action.delegated && 'ml-4.5')}>
            <ActionLine action={action} isAlone={run.count === 1} />
          </li>
        )}
      </InParts>
    </ol>
  );
}

/** The items of a list that may run to thousands. */
export function InParts<Item>({
  items,
  atOnce = AT_ONCE,
  children,
}: {
  items: Item[];
  atOnce?: number;
  children(item: Item, position: number): ReactNode;
}): ReactElement {
  const [shown, setShown] = useState(atOnce);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <li className="py-1">
          <Button look="link" onClick={() => setShown(shown + atOnce)}>
            Show more ({(items.length - shown).toLocaleString('en')} left)
          </Button>
        </li>
      )}
    </>
  );
}

function ActionLine({ action, isAlone }: { action: Action; isAlone: boolean }): ReactElement {
  const { kind, target, status, diff, output } = action;
  const line = (
    <span className="flex min-w-0 items-baseline gap-2 text-xs/5">
      <span className="shrink-0">{VERBS[kind]}</span>
      <span dir="ltr" className="min-w-0 font-mono wrap-anywhere whitespace-pre-wrap text-text select-text">
        {target}
      </span>
      {!status && <LineCounts {...action} />}
      {status && (
        <span className={clsx('shrink-0', status === 'failed' && 'text-danger')}>{outcomeOf(action)}</span>
      )}
    </span>
  );
  const details = (diff || output) && (
    <div className="flex flex-col gap-1.5">
      {diff && <Diff diff={diff} />}
      {output && (
        <pre
          dir="ltr"
          className="rounded-lg border bg-code px-3 py-1.5 font-mono text-xs/5 wrap-anywhere whitespace-pre-wrap text-text"
        >
          {output}
        </pre>
      )}
    </div>
  );
  if (details && !isAlone) return <Folded label={line}>{details}</Folded>;
  return (
    <div className={clsx('flex flex-col gap-1 py-0.5', !isAlone && 'pl-4.25')}>
      {line}
      {details}
    </div>
  );
}
