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
import { changeProject, projectDetails } from '../../store/projects/projects';
import { moveChats } from '../../store/projects/reorganise';

type Placed = Pick<Chat, 'project' | 'cwd'>;

/** Paths may come from another system. */
const asFolder = (path: string): string => `${path.replaceAll('\\', '/').replace(/\/$/, '')}/`;

/** The project of the innermost folder that holds the session, or the repository of its worktree. */
function fedBy({ all, currentName }: ProjectRecords, { project, cwd }: Placed): string | undefined {
  const feeds = [...all.values()].flatMap(({ name, folders = [] }) =>
    folders.map((folder) => ({ name, folder })),
  );
  if (!cwd || feeds.length === 0) return undefined;
  const places = [cwd, repositoryFolder(cwd)].map(asFolder);
  // Of a worktree that is gone, only its repository's name is left.
  const repository = project === projectAt(cwd) ? undefined : project;
  const found = feeds.filter(
    ({ folder }) =>
      places.some((place) => place.startsWith(asFolder(folder))) ||
      isSameProject(repository, projectAt(folder)),
  );
  const innermost = maxBy(found, ({ folder }) => folder.length);
  return innermost && currentName(innermost.name);
}

export function projectOfFolder(library: Library, cwd: string): string | undefined {
  const records = projectRecords(library);
  const project = projectAt(repositoryFolder(cwd));
  return fedBy(records, { cwd, project }) ?? (project && records.currentName(project));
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

/** Adding a folder brings in the sessions that are saved already. Removing one leaves them where they are. */
export async function setFolder(
  library: Library,
  project: string,
  folder: string,
  feeds: boolean,
): Promise<void> {
  const { name, folders } = projectDetails(library, project);
  const others = folders.filter((each) => each !== folder);
  await changeProject(library, name, { folders: feeds ? [...others, folder] : others });
  if (!feeds) return;
  const records = projectRecords(library);
  const alike = Object.values(
    groupBy(chatsInFolders(library.index), (chat) => `${chat.project}/${chat.cwd}`),
  );
  const joining = alike.filter(([chat = {}]) => isSameProject(fedBy(records, chat), name)).flat();
  await moveChats(library, [{ ids: joining.map(({ id }) => id), change: { project: name } }]);
}
