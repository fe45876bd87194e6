import { Dialog as Base } from '@base-ui/react/dialog';
import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { type ReactElement, type ReactNode, useRef, useState } from 'react';
import { IconButton } from './Button';

interface DialogProps {
  title: string;
  onClose(): void;
  /** Draws no title bar; the title still names the dialog. */
  isBare?: boolean;
  className?: string;
  children: ReactNode;
}

const TEXT_FIELD = 'textarea, input:not([type=checkbox], [type=radio])';
/** Where a dialog's work starts. Left alone, the keyboard would start on Close. */
const FIRST_STOP = `[role=tab][aria-selected=true], ${TEXT_FIELD}`;

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, isBare, className = 'w-xl', children }: DialogProps): ReactElement {
  const popup = useRef<HTMLDivElement>(null);
  // Read now: once a field in it has taken the keyboard, the dialog can no longer tell where that was.
  const [opener] = useState(document.activeElement as HTMLElement);
  const [typedIn] = useState(() => new Set<HTMLInputElement>());

  /** A click that misses the dialog must not cost what was typed in it. A bare one holds only a query. */
  function close(_isOpen: boolean, { reason }: { reason: string }): void {
    const holdsText = [...typedIn].some(
      (field) => field.isConnected && field.matches(TEXT_FIELD) && field.value,
    );
    if (reason !== 'outside-press' || isBare || !holdsText) onClose();
  }

  return (
    <Base.Root open onOpenChange={close}>
      <Base.Portal>
        <Base.Backdrop forceRender className="fixed inset-0 bg-scrim" />
        <Base.Popup
          ref={popup}
          onInput={({ target }) => typedIn.add(target as HTMLInputElement)}
          initialFocus={() => popup.current?.querySelector<HTMLElement>(FIRST_STOP) ?? popup.current}
          finalFocus={() => (opener.isConnected && opener !== document.body ? opener : true)}
          className={clsx(
            'popup fixed top-[10vh] left-1/2 flex max-h-[80vh] max-w-[94vw] -translate-x-1/2 flex-col overflow-hidden short:top-[3vh] short:max-h-[94vh]',
            className,
          )}
        >
          <div
            className={
              isBare ? 'sr-only' : 'flex items-center justify-between gap-3 border-b py-2.5 pr-3 pl-5'
            }
          >
            <Base.Title className="truncate text-body font-semibold">{title}</Base.Title>
            {!isBare && <Base.Close render={<IconButton icon={X} label="Close" />} />}
          </div>
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}
