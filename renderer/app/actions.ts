import { parseCount } from '#shared/context/undo';
import { deleteNumbered, listChats, loadNumbered } from '../features/composer/output/numbered-chats';
import { addCommand, dropCommand } from '../features/context/kept-files';
import { chooseAndImport } from '../features/import/run-import';
import { toggleMemory } from '../features/memory/MemorySwitch';
import { openModelPicker } from '../features/models/ModelPicker';
import { backToLast } from '../features/quick-ask/comings-and-goings';
import { showFind, toggleOutline } from '../features/transcript/panels';
import { askHistory } from '../state/answer';
import { call } from '../state/api';
import { chooseFiles } from '../state/attach';
import type { Actions } from '../state/commands';
import { compactOpenChat } from '../state/compaction';
import { compare } from '../state/compare';
import { startErrand } from '../state/errands';
import { exportChats, exportOpenChat, shareOpenChat } from '../state/export-chats';
import {
  closeDialog,
  focusComposer,
  isQuickAsk,
  showDialog,
  showInspect,
  showKeptFiles,
  showOutput,
  useLayout,
} from '../state/layout';
import { deleteChats, focusList, showArchive } from '../state/list-state';
import { clearContext, moveFocus } from '../state/move-focus';
import { go, showPage } from '../state/navigation';
import { editChat, openChat, openChatNow } from '../state/open-chat';
import { searchMemory } from '../state/open-memory';
import { labelOpenChat, toggleOpenChat } from '../state/organise-chats';
import { projectInView } from '../state/projects';
import { startPromotion } from '../state/promotion';
import { searchPrompts } from '../state/prompts';
import { showSavedPrompts } from '../state/saved-prompts';
import { saveChat, startTemporaryChat } from '../state/temporary';
import { copyLastAnswer, stopReply } from '../state/turn';

export const ACTIONS: Actions = {
  'new-chat'() {
    closeDialog();
    return openChat({ project: projectInView() });
  },
  'temporary-chat': startTemporaryChat,
  save: saveChat,
  'close-chat': () => (isQuickAsk ? call('quickAsk.hide') : openChat({})),
  model: () => openModelPicker(),
  compare,
  'copy-answer': copyLastAnswer,
  stop: stopReply,
  status: () => showOutput('status'),
  exchanges: () => showOutput('exchanges'),
  'clear-context': clearContext,
  activity: () => showPage('activity'),
  palette: () => showDialog('palette'),
  attach: chooseFiles,
  'search-prompts': searchPrompts,
  'saved-prompts': () => showSavedPrompts(),
  'list-chats': listChats,
  'load-numbered': loadNumbered,
  'delete-numbered': deleteNumbered,
  shortcuts: () => showDialog('shortcuts'),
  help: () => showOutput('help'),
  search: () => showDialog('search'),
  'ask-history': askHistory,
  import: () => chooseAndImport('files'),
  'import-folder': () => chooseAndImport('folder'),
  'import-page': () => showDialog('import'),
  export: exportOpenChat,
  share: () => shareOpenChat(),
  backup: () => exportChats([], 'backup'),
  find: showFind,
  outline: toggleOutline,
  rename: () => useLayout.setState({ isRenaming: true }),
  delete() {
    const { view } = openChatNow();
    return view && deleteChats([view.head]);
  },
  undo: (count) => editChat({ type: 'undo', count: parseCount(count) }),
  redo: (count) => editChat({ type: 'redo', count: parseCount(count) }),
  compact: compactOpenChat,
  inspect: showInspect,
  'kept-files': showKeptFiles,
  'keep-file': addCommand,
  'drop-file': dropCommand,
  'reset-focus': () => moveFocus(0),
  back: () => (isQuickAsk ? backToLast() : go(-1)),
  forward: () => go(1),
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
  trash: () => showPage('trash'),
  library: () => showPage('library'),
  settings: () => showDialog('settings'),
};
