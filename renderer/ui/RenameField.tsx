import { type ReactElement, useEffect, useRef } from 'react';
import { isKey } from './keys';

interface RenameFieldProps {
  value: string;
  /** Gets the new name, or nothing if the user kept the old one. */
  onDone(name: string | undefined, isByKey: boolean): void;
}

export function RenameField({ value, onDone }: RenameFieldProps): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  const isByKey = useRef(false);
  // A frame later, because the menu that started this hands the focus back as it closes.
  useEffect(() => {
    const frame = requestAnimationFrame(() => input.current?.select());
    return () => cancelAnimationFrame(frame);
  }, []);
  return (
    <input
      ref={input}
      aria-label="Chat title"
      dir="auto"
      defaultValue={value}
      className="field"
      // Or a list's own menu would keep the one with Paste from opening.
      onContextMenu={(event) => event.stopPropagation()}
      onBlur={({ currentTarget }) => {
        const name = currentTarget.value.trim();
        onDone(name && name !== value ? name : undefined, isByKey.current);
      }}
      onKeyDown={(event) => {
        if (isKey(event, 'Escape')) event.currentTarget.value = value;
        else if (!isKey(event, 'Enter')) return;
        // Or the same Enter would go on to press whatever takes the focus next.
        event.preventDefault();
        isByKey.current = true;
        event.currentTarget.blur();
      }}
    />
  );
}
