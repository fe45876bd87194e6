import { create } from 'zustand';

export type DialogName =
  | 'search'
  | 'palette'
  | 'shortcuts'
  | 'memory'
  | 'promote'
  | 'import'
  | 'export'
  | 'settings'
  | 'tags'
  | 'project'
  | 'trash'
  | 'unreadable';

interface Layout {
  dialog?: DialogName;
  /** The one that Settings opens at. */
  settingsPage?: string;
  isSidebarOpen: boolean;
  isRenaming: boolean;
}

/** With less, as at 200% zoom, the list would leave too little for the chat. */
const roomForSidebar = matchMedia('(width >= 700px)');

export const useLayout = create<Layout>(() => ({ isSidebarOpen: roomForSidebar.matches, isRenaming: false }));
roomForSidebar.addEventListener('change', ({ matches }) => useLayout.setState({ isSidebarOpen: matches }));

export const showDialog = (dialog: DialogName): void =>
  useLayout.setState({ dialog, settingsPage: undefined });
export const showSettings = (settingsPage: string): void =>
  useLayout.setState({ dialog: 'settings', settingsPage });
export const closeDialog = (): void => useLayout.setState({ dialog: undefined });
