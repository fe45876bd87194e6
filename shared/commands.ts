export type MenuName = 'File' | 'Chat' | 'View' | 'Help';

export interface Command {
  label: string;
  /** In Electron's accelerator notation. */
  shortcut?: string;
  /** The names that run it from the composer, without the slash. */
  slash?: string[];
  /** What follows the slash name. In square brackets it is optional; otherwise the palette leaves the command out. */
  argument?: string;
  /** The native menu that lists it, in this table's order. */
  menu?: MenuName;
  /** Has a line above it in that menu. */
  startsGroup?: boolean;
  /** Means nothing in a new, empty chat; with `saved`, in a temporary one either. */
  needsChat?: true | 'saved';
  /** Runs in the quick-ask window too, so its action must not need the main window's list or dialogs. */
  inQuickAsk?: boolean;
}

const table = {
  'new-chat': { label: 'New chat', shortcut: 'CmdOrCtrl+N', slash: ['new'], menu: 'File', inQuickAsk: true },
  'temporary-chat': {
    label: 'New temporary chat',
    shortcut: 'CmdOrCtrl+Shift+N',
    slash: ['temp'],
    menu: 'File',
    inQuickAsk: true,
  },
  save: {
    label: 'Save the chat',
    shortcut: 'CmdOrCtrl+S',
    slash: ['save'],
    argument: '["Title"]',
    menu: 'File',
    needsChat: true,
    inQuickAsk: true,
  },
  'close-chat': { label: 'Close the chat', slash: ['quit', 'exit'], menu: 'File', inQuickAsk: true },
  import: { label: 'Import…', shortcut: 'CmdOrCtrl+O', menu: 'File', startsGroup: true },
  'import-folder': { label: 'Import a folder…', menu: 'File' },
  'import-page': { label: 'Import and capture…', slash: ['import'], menu: 'File' },
  export: {
    label: 'Export…',
    shortcut: 'CmdOrCtrl+Shift+E',
    slash: ['export'],
    menu: 'File',
    startsGroup: true,
  },
  backup: { label: 'Back up the library…', menu: 'File' },
  'show-library': { label: 'Show the library folder', menu: 'File', startsGroup: true },
  settings: { label: 'Settings', shortcut: 'CmdOrCtrl+,', menu: 'File', startsGroup: true },

  find: {
    label: 'Find in this chat',
    shortcut: 'CmdOrCtrl+F',
    menu: 'Chat',
    needsChat: true,
    inQuickAsk: true,
  },
  outline: { label: 'Outline', shortcut: 'CmdOrCtrl+Shift+O', menu: 'Chat', needsChat: true },
  rename: { label: 'Rename', shortcut: 'F2', menu: 'Chat', needsChat: true },
  model: { label: 'Choose a model', slash: ['model'], menu: 'Chat', inQuickAsk: true },
  compare: { label: 'Compare models side by side…', slash: ['compare'], menu: 'Chat' },
  'copy-answer': {
    label: 'Copy the last answer',
    shortcut: 'CmdOrCtrl+Shift+C',
    menu: 'Chat',
    needsChat: true,
    inQuickAsk: true,
  },
  stop: { label: 'Stop the reply', shortcut: 'CmdOrCtrl+.', menu: 'Chat', needsChat: true, inQuickAsk: true },
  status: { label: 'Show the status', slash: ['status'], menu: 'Chat', inQuickAsk: true },
  exchanges: { label: 'Number the exchanges', slash: ['his'], needsChat: true, inQuickAsk: true },
  'clear-context': {
    label: 'Clear the context',
    slash: ['clear'],
    menu: 'Chat',
    startsGroup: true,
    needsChat: true,
    inQuickAsk: true,
  },
  undo: {
    label: 'Exclude the last exchange',
    slash: ['undo'],
    argument: '[N]',
    menu: 'Chat',
    needsChat: true,
    inQuickAsk: true,
  },
  redo: {
    label: 'Include the last excluded exchange',
    slash: ['redo'],
    argument: '[N]',
    menu: 'Chat',
    needsChat: true,
    inQuickAsk: true,
  },
  compact: {
    label: 'Compact older messages',
    slash: ['compact'],
    menu: 'Chat',
    needsChat: true,
    inQuickAsk: true,
  },
  inspect: { label: 'Inspect the next request', slash: ['inspect'], menu: 'Chat', inQuickAsk: true },
  'kept-files': {
    label: 'Files attached to every prompt…',
    slash: ['files'],
    menu: 'Chat',
    inQuickAsk: true,
  },
  'keep-file': {
    label: 'Attach a file to every prompt…',
    slash: ['add'],
    argument: '[PATH]',
    inQuickAsk: true,
  },
  'drop-file': {
    label: 'Stop attaching a file to every prompt',
    slash: ['drop'],
    argument: 'NAME',
    inQuickAsk: true,
  },
  'reset-focus': { label: 'Reset focus', menu: 'Chat', needsChat: true, inQuickAsk: true },
  'toggle-memory': {
    label: 'Turn memory on or off in this chat',
    menu: 'Chat',
    startsGroup: true,
    inQuickAsk: true,
  },
  'note-chat': {
    label: 'Note what matters in the daily log',
    menu: 'Chat',
    needsChat: 'saved',
    inQuickAsk: true,
  },
  share: { label: 'Share a part…', slash: ['share'], menu: 'Chat', needsChat: 'saved' },
  promote: { label: 'Remember…', shortcut: 'CmdOrCtrl+Shift+M', menu: 'Chat', needsChat: 'saved' },
  summarise: { label: 'Summarise this chat…', menu: 'Chat', needsChat: 'saved' },
  pin: { label: 'Pin or unpin the chat', menu: 'Chat', startsGroup: true, needsChat: 'saved' },
  archive: { label: 'Archive or unarchive the chat', menu: 'Chat', needsChat: 'saved' },
  private: { label: 'Set or remove the private mark', menu: 'Chat', needsChat: 'saved' },
  tags: { label: 'Tags…', menu: 'Chat', needsChat: 'saved' },
  project: { label: 'Move to project…', menu: 'Chat', needsChat: 'saved' },
  delete: { label: 'Move to Trash', menu: 'Chat', startsGroup: true, needsChat: 'saved' },

  search: { label: 'Search', shortcut: 'CmdOrCtrl+K', menu: 'View', inQuickAsk: true },
  'ask-history': {
    label: 'Answer from your chats…',
    shortcut: 'CmdOrCtrl+Shift+K',
    slash: ['ask'],
    argument: '[QUESTION]',
    menu: 'View',
    inQuickAsk: true,
  },
  library: { label: 'Library', shortcut: 'CmdOrCtrl+Shift+L', menu: 'View' },
  memory: { label: 'Memory', slash: ['memory'], argument: '[QUERY]', menu: 'View' },
  activity: { label: 'Activity', slash: ['activity'], menu: 'View' },
  palette: { label: 'Command palette', shortcut: 'CmdOrCtrl+Shift+P', menu: 'View' },
  back: { label: 'Back', shortcut: 'CmdOrCtrl+[', menu: 'View', inQuickAsk: true },
  forward: { label: 'Forward', shortcut: 'CmdOrCtrl+]', menu: 'View' },
  'toggle-sidebar': { label: 'Show or hide the chat list', shortcut: 'CmdOrCtrl+B', menu: 'View' },
  'focus-list': { label: 'Go to the chat list', shortcut: 'CmdOrCtrl+L', menu: 'View' },
  'focus-composer': {
    label: 'Go to the message box',
    shortcut: 'CmdOrCtrl+I',
    menu: 'View',
    inQuickAsk: true,
  },
  'show-archive': { label: 'Archived chats', menu: 'View' },
  trash: { label: 'Trash', menu: 'View' },

  // A page may open the file chooser only after a click or a key of its own, so this is in no native menu.
  attach: { label: 'Attach files…', shortcut: 'CmdOrCtrl+U', slash: ['attach'], inQuickAsk: true },
  'search-prompts': { label: 'Search earlier prompts', shortcut: 'Ctrl+R', inQuickAsk: true },
  'saved-prompts': { label: 'Saved prompts…', slash: ['prompts'], menu: 'View' },
  'list-chats': { label: 'Number the saved chats', slash: ['list'], inQuickAsk: true },
  'load-numbered': { label: 'Open a chat from /list', slash: ['load'], argument: 'N', inQuickAsk: true },
  'delete-numbered': {
    label: 'Move a chat from /list to the Trash',
    slash: ['del'],
    argument: 'N',
    inQuickAsk: true,
  },

  shortcuts: { label: 'Keyboard shortcuts', shortcut: 'CmdOrCtrl+/', menu: 'Help' },
  help: { label: 'List the slash commands', slash: ['help'], menu: 'Help', inQuickAsk: true },
  'show-log': { label: 'Open the log', menu: 'Help' },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof table;

/**
 * What the user can ask for. Buttons, native menus, keys, the palette, the shortcut sheet and slash commands
 * all go through this table. A command is a line here, and its action in `renderer/app/actions.ts`.
 */
export const COMMANDS: Record<CommandId, Command> = table;

export const COMMAND_IDS = Object.keys(COMMANDS) as CommandId[];
