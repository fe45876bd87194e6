export interface Command {
  label: string;
  /** In Electron's accelerator notation. */
  shortcut?: string;
}

/** What the user can ask the main window to do. Menus, buttons and keys all go through this table. */
export const COMMANDS = {
  'new-chat': { label: 'New chat', shortcut: 'CmdOrCtrl+N' },
  search: { label: 'Search', shortcut: 'CmdOrCtrl+K' },
  import: { label: 'Import…', shortcut: 'CmdOrCtrl+O' },
  'import-folder': { label: 'Import a folder…' },
  rename: { label: 'Rename', shortcut: 'F2' },
  delete: { label: 'Move to Trash' },
  'reset-focus': { label: 'Reset focus' },
  'toggle-sidebar': { label: 'Show or hide the chat list', shortcut: 'CmdOrCtrl+B' },
  trash: { label: 'Trash' },
  settings: { label: 'Settings', shortcut: 'CmdOrCtrl+,' },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof COMMANDS;
