import {
  Archive,
  ArchiveRestore,
  FileOutput,
  FolderInput,
  Lock,
  LockOpen,
  type LucideIcon,
  Pin,
  PinOff,
  Tag,
  Trash2,
} from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { ChatMarks } from '#shared/chat/agents';
import { COMMANDS } from '#shared/commands';
import { exportChats } from '../../state/export-chats';
import { deleteChats } from '../../state/list-state';
import { chooseLabels, idsOf, organise, type Target } from '../../state/organise-chats';
import { MenuItem, MenuSeparator } from '../../ui/Menu';

type Face = [label: string, icon: LucideIcon];

const MARKS: [mark: keyof ChatMarks, set: Face, unset: Face][] = [
  ['pinned', ['Pin', Pin], ['Unpin', PinOff]],
  ['archived', ['Archive', Archive], ['Unarchive', ArchiveRestore]],
  ['private', ['Make private', Lock], ['Remove the private mark', LockOpen]],
];

interface ChatActionsProps {
  chats: Target[];
  marks: ChatMarks;
  /** Items that go first. */
  children?: ReactNode;
}

/** The menu items for one chat or many. */
export function ChatActions({ chats, marks, children }: ChatActionsProps): ReactElement {
  return (
    <>
      {children}
      {children && <MenuSeparator />}
      {MARKS.map(([mark, set, unset]) => {
        const [label, icon] = marks[mark] ? unset : set;
        return (
          <MenuItem key={mark} icon={icon} onClick={() => organise(chats, { mark, on: !marks[mark] })}>
            {label}
          </MenuItem>
        );
      })}
      <MenuItem icon={Tag} onClick={() => chooseLabels('tags', chats)}>
        {COMMANDS.tags.label}
      </MenuItem>
      <MenuItem icon={FolderInput} onClick={() => chooseLabels('project', chats)}>
        {COMMANDS.project.label}
      </MenuItem>
      <MenuItem icon={FileOutput} onClick={() => exportChats(idsOf(chats))}>
        Export…
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={Trash2} isDanger onClick={() => deleteChats(chats)}>
        {COMMANDS.delete.label}
      </MenuItem>
    </>
  );
}
