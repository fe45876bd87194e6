import type { ChatHead } from '#shared/chat/schema';
import { fromJson } from '#shared/json';
import { type MemoryChat, projectSlug } from '#shared/memory';
import type { Library } from '../library/library';
import { labelsInUse } from '../search/list';
import { markedProjects } from './private-projects';

/** Under every spelling that a chat uses, as a search filter needs them. Throws if that cannot be known. */
export function privateProjects(library: Library): string[] {
  const marked = markedProjects(library);
  if (marked.size === 0) return [];
  const inUse = labelsInUse(library.index).projects.map(({ name }) => name);
  return [...new Set([...marked.values(), ...inUse.filter((project) => marked.has(projectSlug(project)))])];
}

function isPrivateProject(library: Library, project: string | null | undefined): boolean {
  return !!project && markedProjects(library).has(projectSlug(project));
}

/** Whether a chat is marked private, is in a project that is, or is a summary of such a chat. */
export function isPrivateChat(library: Library, id: string): boolean {
  // A set is walked as it grows, and ends a circle made by hand.
  const sources = new Set([id]);
  for (const each of sources) {
    const chat = library.index.get<{ private: number; project: string | null; kind: string }>(
      'SELECT private, project, kind FROM chats WHERE id = ?',
      each,
    );
    if (chat?.private || isPrivateProject(library, chat?.project)) return true;
    if (chat?.kind === 'summary') sources.add(headOf(library, each)?.summary_of ?? each);
  }
  return false;
}

/** The summaries that are private only because of the chat that they were made from. */
export function unmarkedSummaries(library: Library): string[] {
  return library.index
    .all<{ id: string; project: string | null }>(
      `SELECT id, project FROM chats CROSS JOIN views ON chat = key
       WHERE kind = 'summary' AND NOT private AND json ->> '$.head.summary_of' NOT NULL`,
    )
    .filter(({ id, project }) => isPrivateChat(library, id) && !isPrivateProject(library, project))
    .map(({ id }) => id);
}

/** Why a chat may write no memory, in words for the user. Undefined if it may. */
export function whyNoWriting(library: Library, chat: MemoryChat): string | undefined {
  if (chat.isTemporary) return 'A temporary chat writes no memory.';
  if (chat.settings?.memory === false) return 'Memory is off in this chat, so it writes none.';
  if (isPrivateProject(library, chat.project))
    return `The project “${chat.project}” is private, so its chats write no memory.`;
  if (chat.private || isPrivateChat(library, chat.id ?? ''))
    return 'This chat is private, so it writes no memory.';
}

/** The same for a chat in the library, by its id. */
export function whyNoWritingIn(library: Library, id: string): string | undefined {
  const head = headOf(library, id);
  return head ? whyNoWriting(library, head) : 'Only a saved chat can write memory.';
}

/** The head of a chat that may write memory. Otherwise it throws the reason. */
export function writingChat(library: Library, id: string): ChatHead {
  const head = headOf(library, id);
  if (!head || whyNoWriting(library, head)) throw new Error(whyNoWritingIn(library, id));
  return head;
}

export function headOf({ index }: Library, id: string): ChatHead | undefined {
  const view = index.view(id);
  return view ? fromJson(view).head : undefined;
}
