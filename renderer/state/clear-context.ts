import { notify } from '../ui/Toasts';
import { call } from './api';
import { moveFocus } from './move-focus';
import { openChatNow } from './open-chat';

/** Leaves the next prompt with no history, pinned or not. Every message stays. */
export async function clearContext(): Promise<void> {
  const { view } = openChatNow();
  if (!view) return;
  const { id, focus } = view.head;
  const pins = view.outline.messages.filter(({ pinned }) => pinned);
  async function setPins(pinned: boolean): Promise<void> {
    const mark = (message: string): Promise<void> =>
      call('chat.edit', { id, edit: { type: 'mark', message, marks: { pinned } } });
    await Promise.all(pins.map((pin) => mark(pin.id)));
  }

  // Asked for first, so that a prompt, which waits for the focus, finds the pins gone too.
  await Promise.all([setPins(false), moveFocus(view.outline.messages.length)]);
  notify('Cleared the context. Nothing was deleted.', {
    async undo() {
      await setPins(true);
      await call('chat.edit', { id, edit: { type: 'focus', after: focus?.after ?? null } });
    },
  });
}
