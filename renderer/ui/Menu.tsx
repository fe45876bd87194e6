import { ContextMenu as BaseContextMenu } from '@base-ui/react/context-menu';
import { Menu as Base } from '@base-ui/react/menu';
import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';

function Popup({ children }: { children: ReactNode }): ReactElement {
  return (
    <Base.Portal>
      {/* A portal is outside the page’s landmarks, so it is one itself. */}
      <Base.Positioner role="region" aria-label="Menu" sideOffset={4} align="start" className="outline-none">
        <Base.Popup className="popup max-h-(--available-height) min-w-44 overflow-y-auto p-1">
          {children}
        </Base.Popup>
      </Base.Positioner>
    </Base.Portal>
  );
}

export function Menu({ trigger, children }: { trigger: ReactElement; children: ReactNode }): ReactElement {
  return (
    <Base.Root>
      <Base.Trigger render={trigger} />
      <Popup>{children}</Popup>
    </Base.Root>
  );
}

interface ContextMenuProps {
  /** Its rows that have a menu name themselves in `data-menu`. */
  list: ReactElement;
  /** Nothing for a row that has gone, which closes its menu. */
  children(name: string): ReactNode;
}

/** One for a whole list, since a menu costs more to mount than the row that it belongs to. */
export function ContextMenu({ list, children }: ContextMenuProps): ReactElement {
  const [name, setName] = useState<string>();
  const items = name !== undefined && children(name);
  if (name !== undefined && !items) setName(undefined);
  return (
    <BaseContextMenu.Root
      open={!!items}
      onOpenChange={(isOpen, { event: { target } }) =>
        setName(isOpen ? (target as Element).closest<HTMLElement>('[data-menu]')?.dataset.menu : undefined)
      }
    >
      <BaseContextMenu.Trigger render={list} />
      <Popup>{items}</Popup>
    </BaseContextMenu.Root>
  );
}

interface ItemProps {
  icon?: LucideIcon;
  isDanger?: boolean;
  onClick(): void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, isDanger, onClick, children }: ItemProps): ReactElement {
  return (
    <Base.Item
      onClick={onClick}
      className={clsx(
        'flex items-center gap-2.5 rounded-lg px-2.5 py-1.5 outline-none data-highlighted:bg-hover',
        isDanger && 'text-danger',
      )}
    >
      {Icon && <Icon size={15} />}
      {children}
    </Base.Item>
  );
}

export function MenuSeparator(): ReactElement {
  return <Base.Separator className="mx-1 my-1 border-t" />;
}
