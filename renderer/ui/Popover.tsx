import { Popover as Base } from '@base-ui/react/popover';
import { clsx } from 'clsx';
import type { ReactElement, ReactNode, RefObject } from 'react';

interface PopoverProps {
  label: string;
  trigger: ReactElement;
  isOpen: boolean;
  onOpenChange(isOpen: boolean): void;
  side?: 'top';
  align?: 'start' | 'end';
  initialFocus?: RefObject<HTMLElement | null>;
  className: string;
  children: ReactNode;
}

export function Popover(props: PopoverProps): ReactElement {
  const { label, trigger, isOpen, onOpenChange, side, align = 'start', initialFocus, className } = props;
  return (
    <Base.Root open={isOpen} onOpenChange={onOpenChange}>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner side={side} align={align} sideOffset={6} collisionAvoidance={{ align: 'shift' }}>
          <Base.Popup
            aria-label={label}
            initialFocus={initialFocus}
            className={clsx(
              'popup flex max-h-[min(28rem,var(--available-height))] max-w-[90vw] flex-col',
              className,
            )}
          >
            {props.children}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
