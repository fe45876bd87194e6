import { call } from '../api';
import { closeDialog } from '../app/layout';
import { isQuickAsk } from '../app/window-kind';
import { draftOf, isSending, isStarted, setDraft, takeDraft } from '../composer/drafts';
import { startErrand } from '../memory/errands';
import { notify } from '../ui/Toasts';
import { editOpenChat, openChat, openDraftOwner, refreshOpenChat, useOpenChat } from './open-chat';

/** What was typed for a new chat comes along, and leaves the disk. */
export async function startTemporaryChat(): Promise<void> {
  const draft = useOpenChat.getState().view ? undefined : takeDraft(openDraftOwner());
  closeDialog();
  await openChat({ temporary: true, draft });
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
useOpenChat.subscribe((open, left) => {
  const owner = openDraftOwner(left);
  if (!owner.isTemporary || openDraftOwner(open).key === owner.key) return;
  const chat = left.view?.head.id;
  // A first prompt that is on its way becomes the chat, and its sender speaks for it.
  if (!chat && isSending(owner)) return;
  const stays = isStarted(draftOf(owner)) || isSending(owner);
  if (stays || (chat && !isQuickAsk))
    notify('Closed the temporary chat', { undo: () => openChat({ chat, temporary: !chat }), stays });
});
