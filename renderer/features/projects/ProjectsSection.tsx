import { clsx } from 'clsx';
import {
  Archive,
  ChevronRight,
  Folder,
  FolderLock,
  PackageOpen,
  Pencil,
  Plus,
  Trash2,
  X,
} from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { isSameProject } from '#shared/memory';
import type { ProjectRow } from '#shared/projects';
import { focusComposer } from '../../state/layout';
import { showPage, usePage } from '../../state/navigation';
import { setNewProject, useChat } from '../../state/open-chat';
import {
  archiveProject,
  askName,
  deleteProject,
  dropChats,
  holdsChats,
  showSetUp,
  useNaming,
  useProject,
  useProjects,
} from '../../state/projects';
import { IconButton } from '../../ui/Button';
import { ContextMenu, MenuItem, MenuSeparator } from '../../ui/Menu';
import { lazy } from '../../ui/on-first-use';

const NameDialog = lazy(() => import('./NameDialog'));
const SetUpDialog = lazy(() => import('./SetUpDialog'));

const SHOWN = 4;
const ROW = 'flex h-8 w-full shrink-0 items-center gap-2 rounded-lg px-2.5 text-left hover:bg-hover';

/** The sidebar's projects: the latest few, or on request all of them. */
export function ProjectsSection(): ReactElement {
  const { rows = [], hasSetUp, showsSetUp } = useProjects();
  const { naming } = useNaming();
  const [isOpen, setOpen] = useState(true);
  const [showsAll, setShowsAll] = useState(false);
  const latest = rows.filter(({ archived }) => !archived).slice(0, SHOWN);
  // By name, so that no row moves while the user works in it.
  const shown = (showsAll ? rows : latest).toSorted(
    (a, b) => Number(a.archived) - Number(b.archived) || a.name.localeCompare(b.name),
  );
  const list = (
    <div className={clsx('flex flex-col overflow-y-auto', showsAll ? 'max-h-[35vh]' : 'max-h-[22vh]')}>
      {shown.map((row) => (
        <Row key={row.name} project={row} />
      ))}
    </div>
  );
  return (
    <section aria-label="Projects" className="flex shrink-0 flex-col px-2.5">
      <div className="flex items-center">
        <button
          type="button"
          aria-expanded={isOpen}
          className="flex h-7 flex-1 items-center gap-1 rounded-lg px-2.5 text-xs font-semibold text-muted hover:text-text"
          onClick={() => setOpen(!isOpen)}
          onDragEnter={(event) => holdsChats(event) && setOpen(true)}
        >
          Projects
          <ChevronRight size={12} className={isOpen ? 'rotate-90' : undefined} />
        </button>
        {rows.length > latest.length && isOpen && (
          <button
            type="button"
            className="h-7 rounded-lg px-1.5 text-xs text-muted hover:text-text"
            onClick={() => setShowsAll(!showsAll)}
            onDragEnter={(event) => holdsChats(event) && setShowsAll(true)}
          >
            {showsAll ? 'Show fewer' : `Show all ${rows.length.toLocaleString('en')}`}
          </button>
        )}
        <IconButton icon={Plus} label="New project" onClick={() => askName('project')} />
      </div>
      {isOpen && (
        <ContextMenu list={list}>
          {(name) => {
            const project = rows.find((row) => row.name === name);
            return project && <ProjectActions project={project} />;
          }}
        </ContextMenu>
      )}
      {isOpen && hasSetUp && (
        <button type="button" className={clsx(ROW, 'text-accent')} onClick={() => showSetUp(true)}>
          <PackageOpen size={15} />
          Bring your set-up…
        </button>
      )}
      {showsSetUp && <SetUpDialog />}
      {naming && <NameDialog {...naming} />}
    </section>
  );
}

function Row({ project }: { project: ProjectRow }): ReactElement {
  const { name, chats, archived } = project;
  const page = usePage();
  const [isOver, setOver] = useState(false);
  const Icon = archived ? Archive : project.private ? FolderLock : Folder;
  return (
    <button
      data-menu={name}
      type="button"
      aria-label={[name, project.private && 'private', archived && 'archived'].filter(Boolean).join(', ')}
      aria-current={page?.name === 'project' && isSameProject(page.param, name) ? 'page' : undefined}
      className={clsx(ROW, 'aria-[current]:bg-hover', isOver && 'bg-accent-wash text-accent')}
      onClick={() => showPage('project', name)}
      onDragOver={(event) => {
        if (!holdsChats(event)) return;
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        setOver(false);
        if (holdsChats(event)) void dropChats(event, name);
      }}
    >
      <Icon size={15} className="text-muted" />
      <span dir="auto" className="flex-1 truncate text-left">
        {name}
      </span>
      {chats > 0 && <span className="text-[11px] text-muted">{chats.toLocaleString('en')}</span>}
    </button>
  );
}

export function ProjectActions({ project: { name, archived } }: { project: ProjectRow }): ReactElement {
  return (
    <>
      <MenuItem icon={Pencil} onClick={() => askName('project', name)}>
        Rename or merge…
      </MenuItem>
      <MenuItem icon={Archive} onClick={() => archiveProject(name, !archived)}>
        {archived ? 'Unarchive' : 'Archive'}
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={Trash2} isDanger onClick={() => deleteProject(name)}>
        Delete project
      </MenuItem>
    </>
  );
}

/** Above the message box, the project that a new chat will start in. */
export function NewChatProject(): ReactElement | null {
  const name = useChat(({ view, newProject }) => (view ? undefined : newProject));
  const isPrivate = useProject(name)?.private;
  const isOnItsPage = usePage()?.name === 'project';
  if (!name) return null;
  const Icon = isPrivate ? FolderLock : Folder;
  function leave(): void {
    setNewProject(undefined);
    focusComposer();
  }
  return (
    <div className="flex h-8 items-center gap-1.5 border-b pr-1.5 pl-4 text-xs text-muted">
      <Icon size={13} />
      <p className="flex-1 truncate">
        New chat in <bdi className="font-medium text-text">{name}</bdi>
        {isPrivate && ', which is private'}
      </p>
      {!isOnItsPage && <IconButton icon={X} label="Start it in no project" onClick={leave} />}
    </div>
  );
}
