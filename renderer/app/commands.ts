import { COMMANDS, type Command, type CommandId } from '#shared/commands';
import { on } from '../api';
import { openChat, useOpenChat } from '../chat/open-chat';
import { moveFocus } from '../focus/move-focus';
import { chooseAndImport } from '../import/run-import';
import { deleteChats } from '../trash/delete-chats';
import { isKey } from '../ui/keys';
import { closeDialog, showDialog, useLayout } from './layout';

const ACTIONS: Record<CommandId, () => unknown> = {
  'new-chat'() {
    closeDialog();
    return openChat({});
  },
  search: () => showDialog('search'),
  import: () => chooseAndImport('files'),
  'import-folder': () => chooseAndImport('folder'),
  rename: () => useLayout.setState({ isRenaming: useOpenChat.getState().view !== undefined }),
  delete() {
    const head = useOpenChat.getState().view?.head;
    return head && deleteChats([head]);
  },
  'reset-focus': () => moveFocus(0),
  'toggle-sidebar': () => useLayout.setState(({ isSidebarOpen }) => ({ isSidebarOpen: !isSidebarOpen })),
  trash: () => showDialog('trash'),
  settings: () => showDialog('settings'),
};

export function runCommand(id: CommandId): void {
  ACTIONS[id]();
}

/** Runs commands from the keyboard and the native menus, until the returned function is called. */
export function listenForCommands(): () => void {
  function onKeyDown(event: KeyboardEvent): void {
    for (const [id, { shortcut }] of Object.entries<Command>(COMMANDS)) {
      if (!shortcut || !isKey(event, shortcut)) continue;
      event.preventDefault();
      runCommand(id as CommandId);
    }
  }
  window.addEventListener('keydown', onKeyDown);
  const stopListening = on('command', runCommand);
  return () => {
    window.removeEventListener('keydown', onKeyDown);
    stopListening();
  };
}
