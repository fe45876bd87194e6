import { create } from 'zustand';

export const isQuickAsk = location.hash === '#quick-ask';

export type DialogName =
  | 'search'
  | 'palette'
  | 'shortcuts'
  | 'memory'
  | 'promote'
  | 'prompts'
  | 'compare'
  | 'versions'
  | 'import'
  | 'export'
  | 'share'
  | 'settings'
  | 'tags'
  | 'project'
  | 'unreadable';

interface Layout {
  dialog?: DialogName;
  /** The one that Settings opens at. */
  settingsPage?: string;
  isSidebarOpen: boolean;
  isRenaming: boolean;
  /** The chats that the window has been sent to and has yet to show. At the start, that is its first. */
  arrivals: number;
}

/** With less, as at 200% zoom, the list would leave too little for the chat. */
const roomForSidebar = matchMedia('(width >= 700px)');

export const useLayout = create<Layout>(() => ({
  isSidebarOpen: roomForSidebar.matches,
  isRenaming: false,
  arrivals: 1,
}));

export const countArrivals = (change: 1 | -1): void =>
  useLayout.setState(({ arrivals }) => ({ arrivals: Math.max(0, arrivals + change) }));

export const showDialog = (dialog: DialogName): void =>
  useLayout.setState({ dialog, settingsPage: undefined });
export const showSettings = (settingsPage: string): void =>
  useLayout.setState({ dialog: 'settings', settingsPage });
export const closeDialog = (): void => useLayout.setState({ dialog: undefined });

export function followWindowWidth(): void {
  roomForSidebar.addEventListener('change', ({ matches }) => useLayout.setState({ isSidebarOpen: matches }));
}

export type OutputName = 'help' | 'list' | 'memory' | 'exchanges' | 'status';

/** What a command is showing above the composer. */
export const useOutput = create<{ output?: OutputName }>(() => ({}));

export const showOutput = (output: OutputName): void => useOutput.setState({ output });
export const closeOutput = (): void => useOutput.setState({ output: undefined });

/** These dialogs belong to a conversation, so that quick-ask has them too. */
export const useContextDialog = create<{ dialog?: 'inspect' | 'files' }>(() => ({}));

export const showInspect = (): void => useContextDialog.setState({ dialog: 'inspect' });
export const showKeptFiles = (): void => useContextDialog.setState({ dialog: 'files' });
export const closeContextDialog = (): void => useContextDialog.setState({ dialog: undefined });

/** For whatever removes the control that has the keyboard. */
export function focusComposer(): void {
  document.querySelector<HTMLElement>('#composer textarea')?.focus();
}
