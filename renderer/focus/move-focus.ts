import { debounce } from 'es-toolkit';
import { focusAt } from '#shared/context/build-context';
import { call } from '../api';
import { refreshOpenChat, useOpenChat } from '../chat/open-chat';

const { getState, setState } = useOpenChat;
let saving: Promise<void> = Promise.resolve();
let latestMove = 0;

/** After a longer step, in messages, the transcript would have a whole new screenful to draw. */
const NEAR = 4;
const REST_MS = 100;

/** Takes the transcript to the focus. */
const follow = debounce(() => {
  const { view, pendingFocus } = getState();
  if (!view || pendingFocus === undefined) return;
  const shown = view.outline.messages[pendingFocus] ?? view.outline.messages.at(-1);
  setState({ target: shown && { message: shown.id } });
}, REST_MS);

/** Shows the focus at a position without saving it, as during a drag. A fast drag is followed once it rests. */
export function previewFocus(position: number): void {
  const { view, pendingFocus } = getState();
  if (!view || position === pendingFocus) return;
  latestMove++;
  setState({ pendingFocus: position });
  follow();
  if (Math.abs(position - (pendingFocus ?? position)) <= NEAR) follow.flush();
}

/** Shows the focus at once and saves it. Of moves that queue behind a save, only the last is written. */
export async function moveFocus(position: number): Promise<void> {
  const { view } = getState();
  if (!view) return saving;
  previewFocus(position);
  follow.flush();
  const move = ++latestMove;
  const saved = saving.then(async () => {
    if (move !== latestMove) return;
    try {
      await call('chat.edit', { id: view.head.id, edit: focusAt(view.outline, position) });
      await refreshOpenChat();
    } finally {
      if (move === latestMove) setState({ pendingFocus: undefined });
    }
  });
  saving = saved.catch(() => {});
  await saved;
}

/** Puts everything in focus, and leaves the transcript where it is. */
export function resetFocusInPlace(): Promise<void> {
  const { target } = getState();
  const saved = moveFocus(0);
  setState({ target });
  return saved;
}

/** A prompt waits for this, so that it is sent with the focus that the slider shows. */
export function focusSaved(): Promise<void> {
  return saving;
}
