import { Pencil, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { agentLabel } from '#shared/chat/agents';
import { UNTITLED } from '#shared/chat/title';
import type { ChatRow } from '#shared/chat/view';
import { COMMANDS } from '#shared/commands';
import { call } from '../api';
import { useLiveReplies } from '../chat/live-replies';
import { openChat, useOpenChat } from '../chat/open-chat';
import { deleteChats } from '../trash/delete-chats';
import { shortDate } from '../ui/dates';
import { isKey } from '../ui/keys';
import { ContextMenu, MenuItem } from '../ui/Menu';
import { RenameField } from '../ui/RenameField';

export function ChatListItem({ row }: { row: ChatRow }): ReactElement {
  const isOpen = useOpenChat(({ view }) => view?.head.id === row.id);
  const isReplying = useLiveReplies((replies) => row.id in replies);
  const [isRenaming, setRenaming] = useState(false);

  function finishRenaming(title?: string): void {
    setRenaming(false);
    if (title) void call('chat.edit', { id: row.id, edit: { type: 'set', fields: { title } } });
  }

  if (isRenaming) {
    return (
      <div className="flex h-12 items-center">
        <RenameField value={row.title} onDone={finishRenaming} />
      </div>
    );
  }
  const button = (
    <button
      type="button"
      aria-current={isOpen ? 'page' : undefined}
      title={row.title}
      className="flex h-12 w-full flex-col justify-center rounded-lg px-2.5 text-left hover:bg-hover aria-[current]:bg-hover"
      onClick={() => openChat({ chat: row.id })}
      onKeyDown={(event) => isKey(event, 'Delete') && deleteChats([row])}
    >
      <span dir="auto" className="w-full truncate text-left">
        {row.title || UNTITLED}
      </span>
      <span className="flex w-full items-center gap-1.5 text-xs text-muted">
        <span className="truncate">
          {agentLabel(row.agent)} · {shortDate(row.updated)}
        </span>
        {isReplying && (
          <span role="img" aria-label="Replying" className="size-1.5 animate-pulse rounded-full bg-accent" />
        )}
      </span>
    </button>
  );
  return (
    <ContextMenu target={button}>
      <MenuItem icon={Pencil} onClick={() => setRenaming(true)}>
        {COMMANDS.rename.label}
      </MenuItem>
      <MenuItem icon={Trash2} isDanger onClick={() => deleteChats([row])}>
        {COMMANDS.delete.label}
      </MenuItem>
    </ContextMenu>
  );
}
