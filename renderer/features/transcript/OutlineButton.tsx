import { List } from 'lucide-react';
import { type ReactElement, useRef } from 'react';
import { COMMANDS } from '#shared/commands';
import { IconButton } from '../../ui/Button';
import { Popover } from '../../ui/Popover';
import { Outline } from './Outline';
import { usePanels } from './panels';

export function OutlineButton(): ReactElement {
  const isOpen = usePanels(({ isOutlineOpen }) => isOutlineOpen);
  const list = useRef<HTMLDivElement>(null);
  const setOpen = (isOutlineOpen: boolean): void => usePanels.setState({ isOutlineOpen });
  return (
    <Popover
      label="Outline"
      isOpen={isOpen}
      onOpenChange={setOpen}
      align="end"
      initialFocus={list}
      className="w-96 p-1"
      trigger={<IconButton icon={List} label={COMMANDS.outline.label} />}
    >
      <Outline ref={list} onChosen={() => setOpen(false)} />
    </Popover>
  );
}
