import { xor } from 'es-toolkit';
import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { VList } from 'virtua';
import { plural } from '#shared/base/text';
import { describeImport, type ImportReport, LEFT_OUT, type LeftOut, originOf } from '#shared/import-report';
import { call } from '../../state/api';
import { showSetUp, useProjects } from '../../state/projects';
import { Button, IconButton } from '../../ui/Button';
import { Folded } from '../../ui/Folded';
import { Checkbox } from '../../ui/Form';
import { FileProblems } from '../../ui/Problem';
import { bringBack, bringBackDeleted, dismissReport, undoImport, useImport } from './run-import';

export function ImportPanel(): ReactElement | null {
  const { isRunning, progress, report } = useImport();
  if (!isRunning && !report) return null;
  return (
    <section
      aria-label="Import"
      className="max-h-[40vh] shrink-0 overflow-y-auto border-b bg-raised py-2 pr-3 pl-4.5"
    >
      {report ? (
        <Report report={report} />
      ) : (
        <div className="flex items-center gap-4">
          <div className="min-w-0 flex-1">
            <p className="truncate">
              Importing {progress?.current}…{' '}
              <span className="text-muted">{progress && describeImport(progress)}</span>
            </p>
            <progress aria-label="Import progress" value={progress?.fraction ?? 0} className="mt-1.5" />
          </div>
          <Button onClick={() => call('import.cancel')}>Cancel</Button>
        </div>
      )}
    </section>
  );
}

function Report({ report }: { report: ImportReport }): ReactElement {
  const { added, skipped, failed, ignored, cancelled, leftOut } = report;
  const hasSetUp = useProjects((all) => all.hasSetUp);
  return (
    <>
      <div className="flex items-center gap-2">
        {failed.length > 0 ? (
          <CircleAlert size={16} className="text-danger" />
        ) : (
          <CircleCheck size={16} className="text-accent" />
        )}
        <p role="status" className="flex-1">
          {cancelled && 'Cancelled: '}
          {describeImport(report)}
        </p>
        {skipped > 0 && !leftOut?.some(({ kind }) => kind === 'chat') && (
          <Button look="link" className="px-1" onClick={bringBackDeleted}>
            Bring back {plural(skipped, 'deleted chat')}
          </Button>
        )}
        {added > 0 && (
          <Button look="link" className="px-1" onClick={() => undoImport(added)}>
            Undo import
          </Button>
        )}
        <IconButton icon={X} label="Dismiss" onClick={dismissReport} />
      </div>
      {hasSetUp && (
        <p className="ml-6">
          Projects, instructions or memories were found too.{' '}
          <Button look="link" onClick={() => showSetUp(true)}>
            Choose what to keep…
          </Button>
        </p>
      )}
      <FileProblems problems={failed} className="ml-6" />
      {leftOut && <LeftOutList items={leftOut} />}
      {ignored.length > 0 && (
        <div className="ml-6">
          <Folded label={`${plural(ignored.length, 'file')} held no conversations`}>
            <FileProblems problems={ignored} />
          </Folded>
        </div>
      )}
    </>
  );
}

const ROW_HEIGHT = 44;
const MOST_IN_VIEW = 4.5;

/** What a restore has not brought back. Nothing starts ticked. */
export function LeftOutList({ items }: { items: LeftOut[] }): ReactElement {
  const [chosen, setChosen] = useState<string[]>([]);
  // Each program or address has to be looked at.
  const removed = items.filter(({ kind }) => kind !== 'connection').map(({ key }) => key);
  return (
    <section aria-label="Left out" className="mt-1 ml-6">
      <div className="flex items-center gap-3">
        <p className="flex-1 text-muted">{LEFT_OUT}</p>
        {removed.length > 1 && (
          <Button look="link" onClick={() => setChosen([...new Set([...chosen, ...removed])])}>
            Select all that I removed
          </Button>
        )}
        <Button disabled={chosen.length === 0} onClick={() => bringBack(chosen)}>
          Bring back
        </Button>
      </div>
      <VList data={items} style={{ height: ROW_HEIGHT * Math.min(items.length, MOST_IN_VIEW) }}>
        {(item) => (
          <div key={item.key} className="p-0.5 wrap-anywhere">
            <Checkbox
              label={item.text}
              hint={originOf(item)}
              checked={chosen.includes(item.key)}
              onChange={() => setChosen(xor(chosen, [item.key]))}
            />
          </div>
        )}
      </VList>
    </section>
  );
}
