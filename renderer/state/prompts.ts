import { create } from 'zustand';
import { CHAT_ID } from '#shared/chat/id';
import { call } from './api';
import type { DraftOwner } from './drafts';
import { useLayout } from './layout';
import { useLibraryStatus } from './news';

/** `texts` has the newest first. */
export const usePrompts = create<{ texts: string[]; isSearching: boolean }>(() => ({
  texts: [],
  isSearching: false,
}));

export const searchPrompts = (): void => usePrompts.setState({ isSearching: !useLayout.getState().dialog });

/** The other window, an import, Empty Trash or an editor may have changed the history. */
export async function loadPrompts(): Promise<void> {
  if (!useLibraryStatus.getState().problem) usePrompts.setState({ texts: await call('prompts.list') });
}

export async function rememberPrompt(text: string, { key, isTemporary }: DraftOwner): Promise<void> {
  if (isTemporary) return;
  await call('prompts.record', { text, chat: CHAT_ID.test(key) ? key : undefined });
  await loadPrompts();
}
