import { Ellipsis, FolderInput, Share, Tag, Trash2, X } from 'lucide-react';
import { type ReactElement, useMemo } from 'react';
import { COMMANDS } from '#shared/commands';
import { exportChats } from '../../state/export-chats';
import { clearSelection, deleteChats, selectRange, useList } from '../../state/list-state';
import { chooseLabels, type Target, useSummary } from '../../state/organise-chats';
import { Button, IconButton } from '../../ui/Button';
import { Menu } from '../../ui/Menu';
import { ChatActions } from '../organise/ChatActions';

export function SelectionBar({ total }: { total: number }): ReactElement {
  const selected = useList((list) => list.selected);
  const chats = useMemo(() => [...selected].map((id) => ({ id })), [selected]);
  return (
    <section aria-label="Selected chats" className="popup mx-2.5 mt-1 px-1.5 py-1 shadow-sm">
      <div className="flex items-center gap-2 pl-1.5 text-xs">
        <p role="status" className="flex-1 truncate font-medium">
          {selected.size.toLocaleString('en')} selected
        </p>
        {selected.size < total && (
          <Button look="link" onClick={() => selectRange(0)}>
            Select all
          </Button>
        )}
        <IconButton icon={X} label="Clear the selection" onClick={clearSelection} />
      </div>
      <div className="flex justify-between">
        <IconButton icon={Tag} label={COMMANDS.tags.label} onClick={() => chooseLabels('tags', chats)} />
        <IconButton
          icon={FolderInput}
          label={COMMANDS.project.label}
          onClick={() => chooseLabels('project', chats)}
        />
        <IconButton icon={Share} label="Export…" onClick={() => exportChats([...selected])} />
        <IconButton icon={Trash2} label={COMMANDS.delete.label} onClick={() => deleteChats(chats)} />
        <Menu trigger={<IconButton icon={Ellipsis} label="More actions" />}>
          <SelectionActions chats={chats} />
        </Menu>
      </div>
    </section>
  );
}

/** Drawn only while the menu is open, so a large selection is looked through only then. */
export function SelectionActions({ chats }: { chats: Target[] }): ReactElement {
  return <ChatActions chats={chats} marks={useSummary(chats) ?? {}} />;
}
