import { useShallow } from 'zustand/react/shallow';
import type { TextEdit } from '#shared/chat/draft';
import { draftOf, setEdit, useDrafts } from './drafts';
import type { ChatState } from './open-chat';
import { openDraftOwner, useChat } from './open-chat';

/** Only a click on Edit takes the keyboard, not an editor that scrolls back into sight. */
let wantsFocus = false;

/** Opens an editor in a chat. `name` says what it edits. */
export function startEdit(chat: ChatState, name: string, text: string): void {
  const owner = openDraftOwner(chat.getState());
  wantsFocus = true;
  if (!draftOf(owner).edits[name]) setEdit(owner, name, { text });
}

/** The `ref` of an editor's text box. */
export function focusIfJustStarted(box: HTMLTextAreaElement | null): void {
  if (!box || !wantsFocus) return;
  wantsFocus = false;
  box.focus();
  box.setSelectionRange(box.value.length, box.value.length);
}

/** An editor's content while it is open, and the function that changes it or, given nothing, closes it. */
export function useEdit(name: string): [TextEdit | undefined, (edit?: TextEdit) => void] {
  const owner = useChat(useShallow(openDraftOwner));
  return [useDrafts((drafts) => drafts[owner.key]?.edits[name]), (edit) => setEdit(owner, name, edit)];
}
