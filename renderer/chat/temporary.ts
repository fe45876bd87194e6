import { call } from '../api';
import { closeDialog } from '../app/layout';
import { isQuickAsk } from '../app/window-kind';
import { draftOf, moveDraft, openDraftOwner, setDraft } from '../composer/drafts';
import { startErrand } from '../memory/errands';
import { notify } from '../ui/Toasts';
import { editOpenChat, openChat, refreshOpenChat, useOpenChat } from './open-chat';

/** What was typed for a new chat comes along, and leaves the disk. */
export async function startTemporaryChat(): Promise<void> {
  const { view, newSettings } = useOpenChat.getState();
  const before = openDraftOwner();
  closeDialog();
  await openChat({ temporary: true, settings: view ? {} : newSettings });
  if (!view) moveDraft(before, openDraftOwner());
}

/** Keeps a temporary chat, and names any chat. Titles need not be unique, so it replaces none. */
export async function saveChat(title: string, isTyped = false): Promise<void> {
  const { view } = useOpenChat.getState();
  if (!view) return;
  // Only /save asks the model: a habitual Ctrl+S must cost nothing.
  if (isTyped && !title && !view.isTemporary) return startErrand('note');
  if (title) await editOpenChat({ type: 'set', fields: { title } });
  if (view.isTemporary) {
    await call('temporary.save', { id: view.head.id });
    const owner = { key: view.head.id, isTemporary: false };
    setDraft(owner, draftOf(owner));
    await refreshOpenChat();
  }
  notify(title || view.isTemporary ? `Saved as “${title || view.head.title}”` : 'This chat is already saved');
}

// No list shows a temporary chat, so a stray click must not be the end of it.
useOpenChat.subscribe(({ view }, { view: left }) => {
  if (isQuickAsk || !left?.isTemporary || view?.head.id === left.head.id) return;
  notify('Closed the temporary chat', { undo: () => openChat({ chat: left.head.id }) });
});
