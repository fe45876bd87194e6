import { create } from 'zustand';

/** These dialogs belong to a conversation, so that quick-ask has them too. */
export const useContextDialog = create<{ dialog?: 'inspect' | 'files' }>(() => ({}));

export const showInspect = (): void => useContextDialog.setState({ dialog: 'inspect' });
export const showKeptFiles = (): void => useContextDialog.setState({ dialog: 'files' });
export const closeContextDialog = (): void => useContextDialog.setState({ dialog: undefined });
