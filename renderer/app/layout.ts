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
  isSidebarOpen: boolean;
  isRenaming: boolean;
}

export const useLayout = create<Layout>(() => ({ isSidebarOpen: true, isRenaming: false }));

export const showDialog = (dialog: DialogName): void => useLayout.setState({ dialog });
export const closeDialog = (): void => useLayout.setState({ dialog: undefined });
