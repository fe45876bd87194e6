import { clsx } from 'clsx';
import { Circle, CircleAlert, CircleCheck, Lock, Pencil } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, type ReactElement, useEffect, useRef } from 'react';
import { agentLabel, OWN_AGENT } from '#shared/chat/agents';
import { UNTITLED } from '#shared/chat/title';
import { COMMANDS } from '#shared/commands';
import type { ListedChat } from '#shared/ipc/organise';
import { call } from '../../state/api';
import { useQuestions } from '../../state/compaction';
import { useProblems } from '../../state/drafts';
import { toggleSelected, useList } from '../../state/list-state';
import { replyIn, useLiveReplies } from '../../state/live-replies';
import { useNews } from '../../state/news';
import { useChat } from '../../state/open-chat';
import { dragChats, useProject } from '../../state/projects';
import { shortDate } from '../../ui/dates';
import { MenuItem } from '../../ui/Menu';
import { RenameField } from '../../ui/RenameField';
import { ChatActions } from '../organise/ChatActions';

interface ChatListItemProps {
  row: ListedChat;
  isTabStop: boolean;
  takesFocus: boolean;
  onClick(event: MouseEvent): void;
  onKeyDown(event: KeyboardEvent): void;
}

export function ChatListItem({ row, isTabStop, takesFocus, ...handlers }: ChatListItemProps): ReactElement {
  const isOpen = useChat(({ view }) => view?.head.id === row.id);
  const isReplying = useLiveReplies((replies) => replyIn(replies, row.id) !== undefined);
  const isWaiting = useIsWaiting(row.id, isOpen);
  const isUnread = useNews(({ unread }) => unread.includes(row.id)) && !isOpen;
  const isSelecting = useList(({ selected }) => selected.size > 0);
  const isSelected = useList(({ selected }) => selected.has(row.id));
  const isRenaming = useList(({ renaming }) => renaming === row.id);
  const showsSource = useList(({ view }) => row.agent !== (view.agent ?? OWN_AGENT));
  const isPrivate = useProject(row.project ?? undefined)?.private || row.private;
  const button = useRef<HTMLButtonElement>(null);

  useEffect(() => {
    if (takesFocus && !isRenaming && button.current) return focusOnceShown(button.current);
  }, [takesFocus, isRenaming]);

  function finishRenaming(title?: string): void {
    useList.setState({ renaming: undefined });
    if (title) void call('chat.edit', { id: row.id, edit: { type: 'set', fields: { title } } });
  }

  if (isRenaming) {
    return (
      <div data-takes-focus={takesFocus || undefined} className="h-8.5">
        <RenameField value={row.title} onDone={finishRenaming} />
      </div>
    );
  }

  const title = row.title || UNTITLED;
  const details = [agentLabel(row.agent), row.project, shortDate(row.updated)].filter(Boolean).join(' · ');
  return (
    <button
      ref={button}
      data-menu={row.id}
      type="button"
      tabIndex={isTabStop ? 0 : -1}
      data-takes-focus={takesFocus || undefined}
      aria-current={isOpen ? 'page' : undefined}
      aria-pressed={isSelecting ? isSelected : undefined}
      title={`${title}\n${details}`}
      className={clsx(
        'group relative flex h-8.5 w-full items-center gap-2 rounded-lg px-2.5 text-left',
        isSelected ? 'bg-accent-wash' : 'hover:bg-hover aria-[current]:bg-hover',
      )}
      draggable
      onDragStart={(event) =>
        dragChats(event, isSelected ? [...useList.getState().selected].map((id) => ({ id })) : [row])
      }
      {...handlers}
    >
      {isSelected && <CircleCheck size={15} className="text-accent" />}
      {isSelecting && !isSelected && <Circle size={15} className="text-muted" />}
      <span dir="auto" className={clsx('flex-1 truncate text-left', isUnread && 'font-semibold')}>
        {title}
      </span>
      {isPrivate && <Lock role="img" aria-label="Private" size={12} className="text-muted" />}
      {showsSource && (
        // Until the row is pointed at, the title has its room.
        <span className="max-w-24 truncate text-xs text-muted not-group-hover:not-group-focus-visible:sr-only">
          {agentLabel(row.agent)}
        </span>
      )}
      {isWaiting && (
        <span title="Waiting for you">
          <CircleAlert role="img" aria-label="Waiting for you" size={14} className="text-accent" />
        </span>
      )}
      {!isWaiting && (isReplying || isUnread) && (
        <span
          role="img"
          aria-label={isReplying ? 'Replying' : 'Unread'}
          className={clsx(
            'size-2 shrink-0 rounded-full',
            isReplying ? 'animate-pulse border-2 border-accent' : 'bg-accent',
          )}
        />
      )}
    </button>
  );
}

/** Whether the chat cannot go on until the user answers a question there, or reads why a prompt was not sent. */
function useIsWaiting(chat: string, isOpen: boolean): boolean {
  return [
    useLiveReplies((replies) => replyIn(replies, chat)?.calling?.question),
    useQuestions((all) => all[chat]),
    useProblems((problems) => !isOpen && problems[chat]?.length),
  ].some(Boolean);
}

/** Drawn only while the menu is open, so a large selection is copied only then. */
export function RowActions({ row }: { row: ListedChat }): ReactElement {
  const selected = useList((list) => list.selected);
  const ids = selected.has(row.id) ? [...selected] : [row.id];
  return (
    <ChatActions chats={ids.length > 1 ? ids.map((id) => ({ id })) : [row]} marks={row}>
      {ids.length === 1 && (
        <MenuItem icon={Pencil} onClick={() => useList.setState({ renaming: row.id })}>
          {COMMANDS.rename.label}
        </MenuItem>
      )}
      <MenuItem icon={CircleCheck} onClick={() => toggleSelected(row.id)}>
        {selected.has(row.id) ? 'Deselect' : 'Select'}
      </MenuItem>
    </ChatActions>
  );
}

/** The virtual list hides a new row until it has measured it, and a hidden row refuses the focus. */
function focusOnceShown(element: HTMLElement): () => void {
  let frame = 0;
  function attempt(): void {
    if (element.checkVisibility({ visibilityProperty: true })) element.focus({ preventScroll: true });
    else frame = requestAnimationFrame(attempt);
  }
  attempt();
  return () => cancelAnimationFrame(frame);
}
