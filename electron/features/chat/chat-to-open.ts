import { newChat } from '../../store/chats/new-chat';
import { onlyMatch } from '../../store/index/list';
import type { Library } from '../../store/library/library';
import { reconcile } from '../../store/library/reconcile';
import { createChat } from '../../store/library/save';

/** The chat that `--session ID` or `--chat TITLE` names. A title that no chat has starts one. */
export async function chatToOpen(
  library: Library,
  { session, chat: title }: { session?: string; chat?: string },
): Promise<string | undefined> {
  if (session === undefined && title === undefined) return undefined;
  await reconcile(library);
  if (title === undefined) return onlyMatch(session ?? '', library.index.idsStartingWith(session ?? ''));
  const existing = library.index.latestTitled(title);
  if (existing) return existing;
  const chat = newChat(title);
  await createChat(library, chat);
  return chat.id;
}
