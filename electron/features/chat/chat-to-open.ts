import { newChat } from '../../store/chats/new-chat';
import { listChats, onlyMatch } from '../../store/index/list';
import type { Library } from '../../store/library/library';
import { reconcile } from '../../store/library/reconcile';
import { createChat } from '../../store/library/save';

/** The chat that `--session ID` or `--chat TITLE` names. A title that no chat has, in the project if one is given, starts one. */
export async function chatToOpen(
  library: Library,
  { session, chat: title, project }: { session?: string; chat?: string; project?: string },
): Promise<string | undefined> {
  if (session === undefined && title === undefined) return undefined;
  await reconcile(library);
  if (title === undefined) return onlyMatch(session ?? '', library.index.idsStartingWith(session ?? ''));
  const existing = project
    ? listChats(library.index, { project }, 0, -1).find((row) => row.title === title)?.id
    : library.index.latestTitled(title);
  if (existing) return existing;
  const chat = { ...newChat(title), ...(project && { project }) };
  await createChat(library, chat);
  return chat.id;
}
