import { COMMAND_IDS, COMMANDS, type CommandId } from '#shared/commands';
import { parseCount } from '#shared/context/undo';
import { call, on } from '../api';
import { clearContext } from '../chat/clear-context';
import { editOpenChat, openChat, useOpenChat } from '../chat/open-chat';
import { saveChat, startTemporaryChat } from '../chat/temporary';
import { stopReply } from '../chat/turn';
import { chooseFiles } from '../composer/attachments/attach';
import { focusComposer } from '../composer/focus-composer';
import { searchPrompts } from '../composer/history/prompts';
import { openModelPicker } from '../composer/ModelPicker';
import { deleteNumbered, listChats, loadNumbered } from '../composer/output/numbered-chats';
import { showOutput } from '../composer/output/output';
import { compactOpenChat } from '../context/compaction';
import { addCommand, dropCommand } from '../context/kept-files';
import { showInspect, showKeptFiles } from '../context/panel';
import { exportChats, exportOpenChat } from '../export/export-chats';
import { moveFocus } from '../focus/move-focus';
import { chooseAndImport } from '../import/run-import';
import { startErrand } from '../memory/errands';
import { toggleMemory } from '../memory/MemorySwitch';
import { startPromotion } from '../memory/promotion';
import { searchMemory } from '../memory/search-memory';
import { labelOpenChat, toggleOpenChat } from '../organise/organise-chats';
import { focusList, showArchive } from '../sidebar/list-state';
import { showFind, toggleOutline } from '../transcript/panels';
import { deleteChats } from '../trash/delete-chats';
import { isKey } from '../ui/keys';
import { closeDialog, showDialog, useLayout } from './layout';
import { isQuickAsk } from './window-kind';

/** `argument` is what was typed after a slash command, and otherwise empty. */
const ACTIONS: Record<CommandId, (argument: string, isTyped: boolean) => unknown> = {
  'new-chat'() {
    closeDialog();
    return openChat({});
  },
  'temporary-chat': startTemporaryChat,
  save: saveChat,
  'close-chat': () => (isQuickAsk ? call('quickAsk.hide') : openChat({})),
  model: () => openModelPicker(),
  stop: stopReply,
  status: () => showOutput('status'),
  exchanges: () => showOutput('exchanges'),
  'clear-context': clearContext,
  palette: () => showDialog('palette'),
  attach: chooseFiles,
  'search-prompts': searchPrompts,
  'list-chats': listChats,
  'load-numbered': loadNumbered,
  'delete-numbered': deleteNumbered,
  shortcuts: () => showDialog('shortcuts'),
  help: () => showOutput('help'),
  search: () => showDialog('search'),
  import: () => chooseAndImport('files'),
  'import-folder': () => chooseAndImport('folder'),
  'import-page': () => showDialog('import'),
  export: exportOpenChat,
  backup: () => exportChats([], 'backup'),
  find: showFind,
  outline: toggleOutline,
  rename: () => useLayout.setState({ isRenaming: true }),
  delete() {
    const { view } = useOpenChat.getState();
    return view && deleteChats([view.head]);
  },
  undo: (count) => editOpenChat({ type: 'undo', count: parseCount(count) }),
  redo: (count) => editOpenChat({ type: 'redo', count: parseCount(count) }),
  compact: compactOpenChat,
  inspect: showInspect,
  'kept-files': showKeptFiles,
  'keep-file': addCommand,
  'drop-file': dropCommand,
  'reset-focus': () => moveFocus(0),
  'toggle-sidebar': () => useLayout.setState(({ isSidebarOpen }) => ({ isSidebarOpen: !isSidebarOpen })),
  'toggle-memory': toggleMemory,
  'note-chat': () => startErrand('note'),
  promote: () => startPromotion(),
  summarise: () => startErrand('summarise'),
  memory: searchMemory,
  pin: () => toggleOpenChat('pinned'),
  archive: () => toggleOpenChat('archived'),
  private: () => toggleOpenChat('private'),
  tags: () => labelOpenChat('tags'),
  project: () => labelOpenChat('project'),
  'focus-list': focusList,
  'focus-composer': focusComposer,
  'show-archive': showArchive,
  'show-library': () => call('folder.show'),
  'show-log': () => call('log.show'),
  trash: () => showDialog('trash'),
  settings: () => showDialog('settings'),
};

/** The commands that this window has. */
export const WINDOW_COMMANDS = COMMAND_IDS.filter((id) => !isQuickAsk || COMMANDS[id].inQuickAsk);

export function canRun(id: CommandId): boolean {
  const { needsChat } = COMMANDS[id];
  const { view } = useOpenChat.getState();
  return view ? needsChat !== 'saved' || !view.isTemporary : !needsChat;
}

export async function runCommand(id: CommandId, argument?: string): Promise<void> {
  if (canRun(id)) await ACTIONS[id](argument ?? '', argument !== undefined);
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
