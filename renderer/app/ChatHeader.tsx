import { Ellipsis, ListChecks, PanelLeft, Pencil, Share } from 'lucide-react';
import type { ReactElement } from 'react';
import { UNTITLED } from '#shared/chat/title';
import { COMMANDS } from '#shared/commands';
import { ResumeButton } from '../features/capture/ResumeButton';
import { ChatActions } from '../features/organise/ChatActions';
import { ChatLabels } from '../features/organise/ChatLabels';
import { OutlineButton } from '../features/transcript/OutlineButton';
import { runCommand } from '../state/commands';
import { focusComposer } from '../state/focus-composer';
import { useLayout } from '../state/layout';
import { editChat, isTemporary, useChat } from '../state/open-chat';
import { IconButton } from '../ui/Button';
import { Menu, MenuItem } from '../ui/Menu';
import { RenameField } from '../ui/RenameField';

export function ChatHeader(): ReactElement {
  const head = useChat(({ view }) => view?.head);
  const isSaved = useChat((open) => !isTemporary(open));
  const { isRenaming, isSidebarOpen } = useLayout();

  function finishRenaming(title: string | undefined, isByKey: boolean): void {
    useLayout.setState({ isRenaming: false });
    if (isByKey) focusComposer();
    if (title) void editChat({ type: 'set', fields: { title } });
  }

  return (
    <header className="flex h-12.5 shrink-0 items-center gap-3 border-b pr-3 pl-4.5">
      <IconButton
        icon={PanelLeft}
        label={isSidebarOpen ? 'Hide the chat list' : 'Show the chat list'}
        className={isSidebarOpen ? 'md:hidden' : undefined}
        onClick={() => runCommand('toggle-sidebar')}
      />
      {head && isRenaming ? (
        <RenameField value={head.title} onDone={finishRenaming} />
      ) : (
        <h1
          dir="auto"
          title={head?.title}
          className="truncate font-semibold"
          onDoubleClick={() => runCommand('rename')}
        >
          {head?.title || UNTITLED}
        </h1>
      )}
      {head && <ChatLabels head={head} />}
      <div className="ml-auto flex shrink-0 items-center gap-1">
        {head && <ResumeButton key={head.id} head={head} />}
        {head && <OutlineButton />}
        {head && isSaved && <IconButton icon={Share} label="Export" onClick={() => runCommand('export')} />}
        {head && isSaved && (
          <Menu trigger={<IconButton icon={Ellipsis} label="Chat actions" />}>
            <ChatActions chats={[head]} marks={head}>
              <MenuItem icon={Pencil} onClick={() => runCommand('rename')}>
                {COMMANDS.rename.label}
              </MenuItem>
              <MenuItem icon={ListChecks} onClick={() => runCommand('summarise')}>
                {COMMANDS.summarise.label}
              </MenuItem>
            </ChatActions>
          </Menu>
        )}
      </div>
    </header>
  );
}
