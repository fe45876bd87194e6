import { debounce } from 'es-toolkit';
import { focusAt } from '#shared/context/build-context';
import { notify } from '../ui/Toasts';
import { call } from './api';
import type { ChatState } from './open-chat';
import { editChat, openChatNow, opened, refreshChat } from './open-chat';

const REST_MS = 100;
/** After a longer step, in messages, the transcript would have a whole new screenful to draw. */
const NEAR = 4;

let saving: Promise<void> = Promise.resolve();
/** By chat, a count of the moves. */
const moves = new WeakMap<ChatState, number>();

function countMove(chat: ChatState): number {
  const move = (moves.get(chat) ?? 0) + 1;
  moves.set(chat, move);
  return move;
}

/** Takes the transcript to the focus. */
const follow = debounce((chat: ChatState) => {
  const { view, pendingFocus } = chat.getState();
  if (!view || pendingFocus === undefined) return;
  const shown = view.outline.messages[pendingFocus] ?? view.outline.messages.at(-1);
  chat.setState({ target: shown && { message: shown.id } });
}, REST_MS);

/** Shows the focus at a position without saving it, as during a drag. A fast drag is followed once it rests. */
export function previewFocus(position: number, chat = opened()): void {
  const { view, pendingFocus } = chat.getState();
  if (!view || position === pendingFocus) return;
  countMove(chat);
  chat.setState({ pendingFocus: position });
  follow(chat);
  if (Math.abs(position - (pendingFocus ?? position)) <= NEAR) follow.flush();
}

/** Shows the focus at once and saves it. Of moves that queue behind a save, only the last is written. */
export async function moveFocus(position: number, chat = opened()): Promise<void> {
  const { view } = chat.getState();
  if (!view) return saving;
  previewFocus(position, chat);
  follow.flush();
  const move = countMove(chat);
  const saved = saving.then(async () => {
    if (move !== moves.get(chat)) return;
    try {
      await editChat(focusAt(view.outline, position), chat);
      await refreshChat(chat);
    } finally {
      if (move === moves.get(chat)) chat.setState({ pendingFocus: undefined });
    }
  });
  saving = saved.catch(() => {});
  await saved;
}

/** Puts everything in focus, and leaves the transcript where it is. */
export function resetFocusInPlace(chat: ChatState): Promise<void> {
  const { target } = chat.getState();
  const saved = moveFocus(0, chat);
  chat.setState({ target });
  return saved;
}

/** A prompt waits for this, so that it is sent with the focus that the slider shows. */
export const focusSaved = (): Promise<void> => saving;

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
