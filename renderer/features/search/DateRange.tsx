import { type ReactElement, useState } from 'react';
import type { Operator, Operators } from '#shared/search-operators';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Field } from '../../ui/Form';

const LAST_DAY = '9998-12-31';

/** Empty for anything but a date, such as the age in `since:7d`. */
function dayPlus(day = '', days = 0): string {
  if (!/^\d{4}-\d\d-\d\d$/.test(day)) return '';
  return new Date(Date.parse(day) + days * 86_400_000).toJSON()?.slice(0, 10) ?? '';
}

export interface ChipsProps {
  chips: Operators;
  setChip(operator: Operator, value?: string): void;
  /** Follows any change. */
  onChange(): void;
}

/** Sets the chips `since` and `before`. Both days count, and either may be left empty. */
export function DateRange({
  chips,
  setChip,
  onChange,
  onClose,
}: ChipsProps & { onClose(): void }): ReactElement {
  const { since, before } = chips;
  const [first, setFirst] = useState(dayPlus(since));
  const [last, setLast] = useState(dayPlus(before, -1));

  return (
    <Dialog title="Between two dates" onClose={onClose} className="w-96">
      <form
        className="grid grid-cols-2 gap-4 p-5"
        onSubmit={(event) => {
          event.preventDefault();
          const [from, to] = first && last ? [first, last].sort() : [first, last];
          setChip('since', from);
          setChip('before', dayPlus(to, 1));
          onClose();
          // After the dialog has handed the keyboard back to the menu's button, which may be gone.
          requestAnimationFrame(onChange);
        }}
      >
        <Field label="First day">
          <input
            type="date"
            className="field"
            max={LAST_DAY}
            value={first}
            onChange={({ target }) => setFirst(target.value)}
          />
        </Field>
        <Field label="Last day">
          <input
            type="date"
            className="field"
            max={LAST_DAY}
            value={last}
            onChange={({ target }) => setLast(target.value)}
          />
        </Field>
        <Button type="submit" look="primary" className="col-start-2 justify-self-end">
          Apply
        </Button>
      </form>
    </Dialog>
  );
}
