import { Popover } from '@base-ui/react/popover';
import { List } from 'lucide-react';
import { type ReactElement, useRef } from 'react';
import { COMMANDS } from '#shared/commands';
import { IconButton } from '../ui/Button';
import { Outline } from './Outline';
import { usePanels } from './panels';

export function OutlineButton(): ReactElement {
  const isOpen = usePanels(({ isOutlineOpen }) => isOutlineOpen);
  const list = useRef<HTMLDivElement>(null);
  const setOpen = (isOutlineOpen: boolean): void => usePanels.setState({ isOutlineOpen });
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger render={<IconButton icon={List} label={COMMANDS.outline.label} />} />
      <Popover.Portal>
        <Popover.Positioner align="end" sideOffset={6}>
          <Popover.Popup aria-label="Outline" initialFocus={list} className="popup w-96 max-w-[90vw] p-1">
            <Outline ref={list} onChosen={() => setOpen(false)} />
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
