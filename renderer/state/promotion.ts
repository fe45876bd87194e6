import { create } from 'zustand';
import type { ShownMessage } from '#shared/chat-view';
import type { Promotion } from '#shared/ipc/memory';
import { showDialog } from './layout';
import { opened } from './open-chat';

export const usePromotion = create<Promotion>(() => ({ chat: '', to: 'memory', summary: '' }));

/** Offers what is selected in a message, or else all of it. With no message, the selection or the last one. */
export function startPromotion(chosen?: ShownMessage, chat = opened()): void {
  const { view, messages } = chat.getState();
  if (!view) return;
  const selection = getSelection();
  const selected = selection?.toString().trim();
  const holder =
    selection?.anchorNode?.parentElement?.closest<HTMLElement>('[data-message]')?.dataset.message;
  const isSelected = selected && holder && holder === (chosen?.id ?? holder);
  const whole = chosen ?? messages.get(view.outline.messages.at(-1)?.id ?? '');
  usePromotion.setState({
    chat: view.head.id,
    message: isSelected ? holder : whole?.id,
    summary: isSelected ? selected : (whole?.content ?? ''),
    to: 'memory',
    project: view.head.project,
  });
  showDialog('promote');
}
