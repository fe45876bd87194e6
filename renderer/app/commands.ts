import { COMMAND_IDS, COMMANDS, type CommandId } from '#shared/commands';
import { on } from '../api';
import { openChat, useOpenChat } from '../chat/open-chat';
import { moveFocus } from '../focus/move-focus';
import { chooseAndImport } from '../import/run-import';
import { deleteChats } from '../trash/delete-chats';
import { isKey } from '../ui/keys';
import { closeDialog, showDialog, useLayout } from './layout';
import { isQuickAsk } from './window-kind';

/** `argument` is what was typed after a slash command, and otherwise empty. */
const ACTIONS: Record<CommandId, (argument: string) => unknown> = {
  'new-chat'() {
    closeDialog();
    return openChat({});
  },
  search: () => showDialog('search'),
  import: () => chooseAndImport('files'),
  'import-folder': () => chooseAndImport('folder'),
  'import-page': () => showDialog('import'),
  rename: () => useLayout.setState({ isRenaming: true }),
  delete() {
    const head = useOpenChat.getState().view?.head;
    return head && deleteChats([head]);
  },
  'reset-focus': () => moveFocus(0),
  'toggle-sidebar': () => useLayout.setState(({ isSidebarOpen }) => ({ isSidebarOpen: !isSidebarOpen })),
  trash: () => showDialog('trash'),
  settings: () => showDialog('settings'),
};

/** The commands that this window has. */
export const WINDOW_COMMANDS = COMMAND_IDS.filter((id) => !isQuickAsk || COMMANDS[id].inQuickAsk);

export function canRun(id: CommandId): boolean {
  return !COMMANDS[id].needsChat || useOpenChat.getState().view !== undefined;
}

export async function runCommand(id: CommandId, argument = ''): Promise<void> {
  if (canRun(id)) await ACTIONS[id](argument);
}

/** Runs commands from the keyboard and the native menus, until the returned function is called. */
export function listenForCommands(): () => void {
  function onKeyDown(event: KeyboardEvent): void {
    const id = WINDOW_COMMANDS.find((each) => {
      const { shortcut } = COMMANDS[each];
      return shortcut && isKey(event, shortcut);
    });
    if (!id) return;
    event.preventDefault();
    void runCommand(id);
  }
  window.addEventListener('keydown', onKeyDown);
  const stopListening = on('command', runCommand);
  return () => {
    window.removeEventListener('keydown', onKeyDown);
    stopListening();
  };
}
