import { difference, isEqual, throttle } from 'es-toolkit';
import type { DragEvent } from 'react';
import { create } from 'zustand';
import { oneAtATime } from '#shared/base/async';
import { isSameName } from '#shared/base/text';
import { isSameProject, projectKey } from '#shared/memory';
import type { ProjectRow } from '#shared/projects';
import { takeOperators } from '#shared/search-operators';
import { call, on } from './api';
import { draftOf, isStarted } from './drafts';
import { showView, useList } from './list-state';
import { showPage } from './navigation';
import { openChat, openChatNow, openDraftOwner, setNewProject, useOpened } from './open-chat';
import { organise, type Target } from './organise-chats';
import { filterOf, TABLES } from './table';
import { type UnderWay, useUnderWay } from './under-way';
import { ifSlowSay, offerUndo } from './undo';

const REFRESH_MS = 300;

/** `rows` is undefined until the first answer. */
export const useProjects = create<{
  rows?: ProjectRow[];
  byKey?: Map<string, ProjectRow>;
  hasSetUp?: boolean;
  showsSetUp?: boolean;
}>(() => ({}));

export const showSetUp = (showsSetUp: boolean): void => useProjects.setState({ showsSetUp });

export const useProject = (name?: string): ProjectRow | undefined =>
  useProjects(({ byKey }) => (name ? byKey?.get(projectKey(name)) : undefined));

function showRows(rows: ProjectRow[]): void {
  if (!isEqual(rows, useProjects.getState().rows))
    useProjects.setState({ rows, byKey: new Map(rows.map((row) => [projectKey(row.name), row])) });
}

const changesCounts = ({ change }: UnderWay): boolean => !change || 'project' in change;

function expectCounts({ ids, change, projects }: UnderWay): void {
  const { rows = [] } = useProjects.getState();
  const name = change && 'project' in change ? change.project : '';
  const isNew = name && !rows.some((row) => isSameProject(row.name, name));
  const added = isNew ? [{ name, chats: 0, private: false, archived: false, updated: '' }] : [];
  showRows(
    [...added, ...rows].map((row) => {
      const left = projects.find((each) => isSameProject(each.name, row.name))?.chats ?? 0;
      return { ...row, chats: row.chats - left + (isSameProject(row.name, name) ? ids.size : 0) };
    }),
  );
}

/** A library that cannot be read says so elsewhere. */
const refreshProjects = oneAtATime(async () => {
  const rows = await call('project.list').catch(() => undefined);
  // Counts that are still changing would undo those that `expectCounts` has shown.
  if (rows && !useUnderWay.getState().some(changesCounts)) showRows(rows);
  useProjects.setState({ hasSetUp: await call('setUp.isWaiting').catch(() => false) });
});

function projectOfPage(): string | undefined {
  const { page } = useOpened.getState();
  return page?.name === 'project' ? page.param : undefined;
}

function projectOfTable(): string | undefined {
  if (useOpened.getState().page?.name !== 'library') return undefined;
  const { project } = takeOperators(`${filterOf(TABLES.library.getState()).query} `).operators;
  return project && useProjects.getState().byKey?.get(projectKey(project))?.name;
}

/** The one whose page is open, or that the table or the list is filtered to. A new chat starts in it. */
export const projectInView = (): string | undefined =>
  projectOfPage() ?? projectOfTable() ?? useList.getState().view.project;

export function followProjects(): void {
  void refreshProjects();
  on('library.changed', throttle(refreshProjects, REFRESH_MS));
  useUnderWay.subscribe((all, before) => {
    for (const begun of difference(all, before).filter(changesCounts)) expectCounts(begun);
    if (all.length < before.length) void refreshProjects();
  });
  useOpened.subscribe(({ chat }) => {
    const { view, newProject } = chat.getState();
    if (!view && !newProject && projectInView()) setNewProject(projectInView());
  });
  useList.subscribe(({ view: { project } }, before) => {
    if (project === before.view.project || openChatNow().view || projectOfPage()) return;
    // What has been typed for a project does not leave it by the way.
    if (!openChatNow().newProject || !isStarted(draftOf(openDraftOwner()))) setNewProject(project);
  });
}

export async function createProject(typed: string): Promise<void> {
  await showPage('project', await call('project.create', { project: typed }));
}

/** The page, the filter and a new chat go along with a project. Without `to`, they let go of it. */
async function follow(from: string, to?: string): Promise<void> {
  await refreshProjects();
  const { view } = useList.getState();
  if (isSameProject(view.project, from)) showView({ ...view, project: to });
  if (isSameProject(projectOfPage(), from)) await (to ? showPage('project', to) : openChat({}));
  else if (to && isSameProject(openChatNow().newProject, from)) setNewProject(to);
}

function offerTicket(done: string, ticket: string, afterwards: () => unknown): void {
  offerUndo(done, async () => {
    await ifSlowSay('Undoing…', call('project.undo', { ticket }));
    await afterwards();
  });
}

export async function renameProject(project: string, name: string, isMerge: boolean): Promise<void> {
  const ticket = await ifSlowSay('Moving its chats…', call('project.rename', { project, name }));
  await follow(project, name);
  const done = isMerge ? `Merged “${project}” into “${name}”` : `Renamed “${project}” to “${name}”`;
  offerTicket(done, ticket, () => follow(name, project));
}

export async function deleteProject(project: string): Promise<void> {
  const ticket = await ifSlowSay('Deleting the project…', call('project.delete', { project }));
  await follow(project);
  offerTicket(`Deleted the project “${project}”. Its chats are kept`, ticket, refreshProjects);
}

export async function archiveProject(project: string, archived: boolean): Promise<void> {
  await call('project.archive', { project, archived });
  offerUndo(archived ? `Archived “${project}”` : `Took “${project}” out of the archive`, () =>
    call('project.archive', { project, archived: !archived }),
  );
}

export async function renameTag(tag: string, name: string, isMerge: boolean): Promise<void> {
  function refilter(from: string, to: string): void {
    const { view } = useList.getState();
    if (isSameName(view.tag ?? '', from)) showView({ ...view, tag: to });
  }
  const ticket = await ifSlowSay('Changing the chats…', call('tag.rename', { tag, name }));
  refilter(tag, name);
  const done = isMerge ? `Merged the tag “${tag}” into “${name}”` : `Renamed the tag “${tag}” to “${name}”`;
  offerTicket(done, ticket, () => refilter(name, tag));
}

/** The project or tag that is being named. A new project has no `old` name. */
export const useNaming = create<{ naming?: { noun: 'project' | 'tag'; old?: string } }>(() => ({}));

export const askName = (noun: 'project' | 'tag', old?: string): void =>
  useNaming.setState({ naming: { noun, old } });

const DRAGGED_CHATS = 'application/x-backscroll-chats';

export function dragChats({ dataTransfer }: DragEvent, chats: Target[]): void {
  dataTransfer.setData(DRAGGED_CHATS, JSON.stringify(chats.map(({ id, title }) => ({ id, title }))));
  dataTransfer.effectAllowed = 'move';
}

export const holdsChats = ({ dataTransfer }: DragEvent): boolean =>
  dataTransfer.types.includes(DRAGGED_CHATS);

export const dropChats = ({ dataTransfer }: DragEvent, project: string): Promise<void> =>
  organise(JSON.parse(dataTransfer.getData(DRAGGED_CHATS)), { project });
