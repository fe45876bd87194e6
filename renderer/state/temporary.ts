import { notify } from '../ui/Toasts';
import { call } from './api';
import { draftOf, isSending, isStarted, setDraft, takeDraft } from './drafts';
import { startErrand } from './errands';
import { closeDialog, isQuickAsk } from './layout';
import type { OpenChat } from './open-chat';
import { editChat, openChat, openChatNow, openDraftOwner, refreshChat } from './open-chat';

/** What was typed for a new chat comes along, and leaves the disk. */
export async function startTemporaryChat(): Promise<void> {
  // The project that is on show goes on, but a saved chat's is not asked for.
  const project = openChatNow().newProject;
  const draft = openChatNow().view ? undefined : takeDraft(openDraftOwner());
  closeDialog();
  await openChat({ temporary: true, draft, project });
}

/** Keeps a temporary chat, and names any chat. Titles need not be unique, so it replaces none. */
export async function saveChat(title: string, isTyped = false): Promise<void> {
  const { view } = openChatNow();
  if (!view) return;
  // Only /save asks the model: a habitual Ctrl+S must cost nothing.
  if (isTyped && !title && !view.isTemporary) return startErrand('note');
  if (title) await editChat({ type: 'set', fields: { title } });
  if (view.isTemporary) {
    await call('temporary.save', { id: view.head.id });
    const owner = { key: view.head.id, isTemporary: false };
    setDraft(owner, draftOf(owner));
    await refreshChat();
  }
  notify(title || view.isTemporary ? `Saved as “${title || view.head.title}”` : 'This chat is already saved');
}

// No list shows a temporary chat, so a stray click must not be the end of it.
export function offerWayBack(open: OpenChat, left: OpenChat): void {
  const owner = openDraftOwner(left);
  if (!owner.isTemporary || openDraftOwner(open).key === owner.key) return;
  const chat = left.view?.head.id;
  // A first prompt that is on its way becomes the chat, and its sender speaks for it.
  if (!chat && isSending(owner)) return;
  const stays = isStarted(draftOf(owner)) || isSending(owner);
  if (stays || (chat && !isQuickAsk))
    notify('Closed the temporary chat', { undo: () => openChat({ chat, temporary: !chat }), stays });
}
