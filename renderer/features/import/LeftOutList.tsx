import { xor } from 'es-toolkit';
import { type ReactElement, useState } from 'react';
import { VList } from 'virtua';
import { LEFT_OUT, type LeftOut, originOf } from '#shared/import-report';
import { Button } from '../../ui/Button';
import { Checkbox } from '../../ui/Checkbox';
import { bringBack } from './run-import';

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
