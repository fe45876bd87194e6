// Which project a chat joins as it comes in: the one that its folder feeds, or what its own is called now.

import { groupBy, maxBy } from 'es-toolkit';
import type { Chat } from '#shared/chat/schema';
import { isSameProject } from '#shared/memory';
import { repositoryFolder } from '../../formats/agents/worktrees';
import { projectAt } from '../../formats/reading/to-chat';
import { chatsInFolders } from '../../store/index/list';
import type { Library } from '../../store/library/library';
import { type ProjectRecords, projectRecords } from '../../store/notes/project-records';
import { privacyOf } from '../../store/privacy/privacy';
import { changeProject, findProject, projectDetails } from '../../store/projects/projects';
import { assertDone, moveChats } from '../../store/projects/reorganise';
import { pathKey } from '../../system/files';

type Placed = Pick<Chat, 'project' | 'cwd'>;

/** Paths may come from another system. */
const asFolder = (path: string): string => `${pathKey(path).replaceAll('\\', '/').replace(/\/$/, '')}/`;

/** Each working folder, with what its project is called now. */
const feedsIn = ({ all, currentName }: ProjectRecords): { name: string; folder: string }[] =>
  [...all.values()].flatMap(({ name, folders = [] }) =>
    folders.map((folder) => ({ name: currentName(name), folder })),
  );

/** The project of the innermost folder that holds the session, or the repository of its worktree. */
function fedBy(records: ProjectRecords, { project, cwd }: Placed): string | undefined {
  const feeds = feedsIn(records);
  if (!cwd || feeds.length === 0) return undefined;
  const places = [cwd, repositoryFolder(cwd)].map(asFolder);
  // Of a worktree that is gone, only its repository's name is left.
  const isPlaced = project === projectAt(cwd) || feeds.some(({ name }) => isSameProject(name, project));
  const repository = isPlaced ? undefined : project;
  const found = feeds.filter(
    ({ folder }) =>
      places.some((place) => place.startsWith(asFolder(folder))) ||
      isSameProject(repository, projectAt(folder)),
  );
  return maxBy(found, ({ folder }) => folder.length)?.name;
}

export function projectOfFolder(library: Library, cwd: string): string | undefined {
  const records = projectRecords(library);
  const project = projectAt(repositoryFolder(cwd));
  return fedBy(records, { cwd, project }) ?? (project && records.currentName(project));
}

/**
 * An agent names a project by its folder, which may feed one that is called otherwise. A project of that very
 * name comes first, but what it gets is private if the folder's own project is.
 */
export function placeByName(library: Library, named: string): Pick<Chat, 'project' | 'private'> {
  const feeds = feedsIn(projectRecords(library)).filter(({ folder }) =>
    isSameProject(projectAt(folder), named),
  );
  if (feeds.length === 0) return { project: named };
  const project = findProject(library, named)?.name ?? feeds[0]?.name;
  const { covers } = privacyOf(library);
  const isGuarded = [named, ...feeds.map(({ name }) => name)].some((project) => covers({ project }));
  return { project, ...(isGuarded && !covers({ project }) && { private: true }) };
}

/** A project that the user chose stays. One that is private is left only for another that is. */
export function inItsProject(library: Library, records: ProjectRecords, chat: Chat): Chat {
  const { project } = chat;
  if (chat.set_at?.project || !project) return chat;
  const own = records.currentName(project);
  const fed = fedBy(records, chat);
  const isPrivate = (name: string): boolean => privacyOf(library).covers({ project: name });
  if (fed) return { ...chat, project: fed, ...(isPrivate(own) && !isPrivate(fed) && { private: true }) };
  return isSameProject(own, project) ? chat : { ...chat, project: own };
}

/** Adding a folder brings in the sessions that are saved already. Removing one leaves those that no other folder claims. */
export async function setFolder(
  library: Library,
  project: string,
  folder: string,
  feeds: boolean,
): Promise<void> {
  const { name, folders } = projectDetails(library, project);
  const others = folders.filter((each) => each !== folder);
  await changeProject(library, name, { folders: feeds ? [...others, folder] : others });
  await gatherSessions(library);
}

/** Moves the sessions that missed their folder's project: they came first, or were in the Trash or elsewhere. */
export async function gatherSessions(library: Library): Promise<void> {
  const records = projectRecords(library);
  if (feedsIn(records).length === 0) return;
  const alike = groupBy(chatsInFolders(library.index), (chat) => `${chat.project}/${chat.cwd}`);
  const steps = Object.values(alike).flatMap((chats) => {
    const [first = {}]: Placed[] = chats;
    const project = fedBy(records, first);
    const isAstray = project && !isSameProject(project, first.project);
    return isAstray ? { ids: chats.map(({ id }) => id), change: { project } } : [];
  });
  assertDone(await moveChats(library, steps));
}
