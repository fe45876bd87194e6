import { create } from 'zustand';

export const NEW_CHAT = 'new';

/** What is typed and not sent, by chat. */
export const useDrafts = create<Record<string, string>>(() => ({}));

export function setDraft(chat: string, text: string): void {
  useDrafts.setState({ [chat]: text });
}
