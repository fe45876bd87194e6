import { clsx } from 'clsx';
import type { ReactElement } from 'react';
import { describeSync, type SyncResult } from '#shared/sync';
import { Button } from '../../ui/Button';
import { FileProblems } from '../../ui/Problem';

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
            {new Date(last.time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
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
