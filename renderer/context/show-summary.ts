import { buildContext } from '#shared/context/build-context';
import { useOpenChat } from '../chat/open-chat';

/** Scrolls the transcript to the summary that is being sent, which stands above the first message after it. */
export function showSummary(): void {
  const outline = useOpenChat.getState().view?.outline;
  const end = outline && buildContext(outline).summary?.covers.at(-1)?.end;
  const next = end && (outline.messages[end] ?? outline.messages.at(-1));
  if (next) useOpenChat.setState({ target: { message: next.id } });
}
