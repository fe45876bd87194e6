import type { ChatHead } from '#shared/chat/schema';
import { fromJson } from '#shared/json';
import { type MemoryChat, projectSlug } from '#shared/memory';
import type { Library } from '../library/library';
import { labelsInUse } from '../search/list';
import { appendRow, readRows } from './note-files';

/** A line for each change, so that two machines' versions can be united. The latest time wins. */
const PRIVATE_PROJECTS = 'memory/private-projects.jsonl';

export function setProjectPrivate(library: Library, project: string, isPrivate: boolean): Promise<void> {
  return library.locked(() => {
    // Later than every earlier change, even one from a machine whose clock is ahead.
    const time = Math.max(Date.now(), (changes(library).at(-1)?.time ?? 0) + 1);
    return appendRow(library, PRIVATE_PROJECTS, { ts: new Date(time), project, private: isPrivate });
  });
}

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

/** Whether a chat is marked private, or is in a project that is. */
export function isPrivateChat(library: Library, id: string): boolean {
  const chat = library.index.get<{ private: number; project: string | null }>(
    'SELECT private, project FROM chats WHERE id = ?',
    id,
  );
  return !!chat?.private || isPrivateProject(library, chat?.project);
}

/** Why a chat may write no memory, in words for the user. Undefined if it may. */
export function whyNoWriting(library: Library, chat: MemoryChat): string | undefined {
  if (chat.isTemporary) return 'A temporary chat writes no memory.';
  if (chat.settings?.memory === false) return 'Memory is off in this chat, so it writes none.';
  if (chat.private) return 'This chat is private, so it writes no memory.';
  if (isPrivateProject(library, chat.project))
    return `The project “${chat.project}” is private, so its chats write no memory.`;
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

/** Their names, by slug. */
function markedProjects(library: Library): Map<string, string> {
  const marked = new Map<string, string>();
  for (const { project, isPrivate } of changes(library)) {
    if (isPrivate) marked.set(projectSlug(project), project);
    else marked.delete(projectSlug(project));
  }
  return marked;
}

function changes(library: Library): { time: number; project: string; isPrivate: boolean }[] {
  return readRows(library, PRIVATE_PROJECTS)
    .map((row, position) => {
      // Skipping it could make a private project public.
      if (typeof row?.project !== 'string')
        throw new Error(`Entry ${position + 1} of ${PRIVATE_PROJECTS} is damaged. Correct or remove it.`);
      return {
        time: Date.parse(String(row.ts)) || 0,
        project: row.project,
        isPrivate: row.private !== false,
      };
    })
    .sort((a, b) => a.time - b.time || Number(a.isPrivate) - Number(b.isPrivate));
}
