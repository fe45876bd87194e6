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

export const useLayout = create<Layout>(() => ({ isSidebarOpen: true, isRenaming: false }));

export const showDialog = (dialog: DialogName): void =>
  useLayout.setState({ dialog, settingsPage: undefined });
export const showSettings = (settingsPage: string): void =>
  useLayout.setState({ dialog: 'settings', settingsPage });
export const closeDialog = (): void => useLayout.setState({ dialog: undefined });
