import { ChevronDown, Ellipsis, X } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { agentLabel } from '#shared/chat/agents';
import type { ModelChoice } from '#shared/chat/schema';
import { UNTITLED } from '#shared/chat/title';
import type { ProjectDetails } from '#shared/projects';
import { KeptFileList } from '../features/context/KeptFilesDialog';
import { NoteEditor } from '../features/memory/NoteEditor';
import { instructionsOf, useNoteDrafts, watchNote } from '../features/memory/note-drafts';
import ModelList from '../features/models/ModelList';
import { ProjectActions } from '../features/projects/ProjectsSection';
import { call } from '../state/api';
import { runCommand } from '../state/commands';
import { openChat } from '../state/open-chat';
import { dragChats } from '../state/projects';
import { useSettings } from '../state/settings';
import { showInTable } from '../state/table';
import { useOutcome } from '../state/use-answer';
import { Button, IconButton } from '../ui/Button';
import { shortDate } from '../ui/dates';
import { Checkbox } from '../ui/Form';
import { Menu } from '../ui/Menu';
import { Popover } from '../ui/Popover';
import { Problem } from '../ui/Problem';
import { Conversation } from './Conversation';

const SHOWN_CHATS = 8;

/** A project's settings and chats, above a composer that starts a chat in it. */
export default function ProjectPage({ param: project = '' }: { param?: string }): ReactElement {
  const { value, problem } = useOutcome('project.details', { project }, 'library.changed');
  const page = (
    <div className="h-full overflow-y-auto">
      <div className="column flex flex-col gap-5 py-5">
        <Problem text={problem} />
        {value && <Details project={value} />}
      </div>
    </div>
  );
  return <Conversation whenEmpty={page} onSetUp={() => runCommand('settings')} />;
}

function Details({ project }: { project: ProjectDetails }): ReactElement {
  const { name, folders } = project;
  return (
    <>
      <div className="flex items-start gap-2">
        <div className="min-w-0 flex-1">
          <Checkbox
            label="Private project"
            hint="Its chats write no memory, and no other agent or chat can read them."
            checked={project.private}
            onChange={(isPrivate) => call('memory.setPrivate', { project: name, isPrivate })}
          />
        </div>
        <DefaultModel project={project} />
        <Menu trigger={<IconButton icon={Ellipsis} label="Project actions" />}>
          <ProjectActions project={project} />
        </Menu>
      </div>
      <Text
        title="Instructions"
        path={instructionsOf(name)}
        placeholder="How to answer in this project. Sent with every prompt, even with memory off."
      />
      <KeptFileList owner="project" title="Files" />
      {project.chats > 0 && <Chats project={project} />}
      <Text title="Notes" path={project.notePath} placeholder="What to remember. Sent while memory is on." />
      <Part
        title="Working folders"
        action={
          <Button look="link" onClick={() => call('project.addFolder', { project: name })}>
            Add a working folder…
          </Button>
        }
      >
        <p className="text-muted">
          Coding agents’ sessions in these, and in their worktrees, join this project.
        </p>
        {folders.map((folder) => (
          <div key={folder} className="flex items-center gap-3">
            <p className="flex-1 font-mono text-xs wrap-anywhere select-text">{folder}</p>
            <IconButton
              icon={X}
              label={`Remove ${folder}`}
              onClick={() => call('project.removeFolder', { project: name, folder })}
            />
          </div>
        ))}
      </Part>
    </>
  );
}

function Part({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <section aria-label={title} className="flex flex-col gap-1">
      <div className="flex items-center justify-between gap-3">
        <h2 className="font-semibold">{title}</h2>
        {action}
      </div>
      {children}
    </section>
  );
}

function Text({
  title,
  path,
  placeholder,
}: {
  title: string;
  path: string;
  placeholder: string;
}): ReactElement {
  const draft = useNoteDrafts((drafts) => drafts[path]);
  const [problem, setProblem] = useState<string>();
  useEffect(() => watchNote(path, setProblem), [path]);
  return (
    <Part title={title}>
      <Problem text={problem} />
      <div className="flex *:field-sizing-content *:max-h-64 *:min-h-18 *:font-sans! *:text-sm!">
        {draft && <NoteEditor note={{ path, title }} text={draft.text} placeholder={placeholder} />}
      </div>
    </Part>
  );
}

function DefaultModel({ project: { name, model } }: { project: ProjectDetails }): ReactElement | null {
  const providers = useSettings((all) => all.providers) ?? [];
  const [isOpen, setOpen] = useState(false);
  if (providers.length === 0 && !model) return null;
  function choose(chosen?: ModelChoice): void {
    setOpen(false);
    void call('project.setModel', { project: name, model: chosen });
  }
  return (
    <Popover
      label="Default model"
      isOpen={isOpen}
      onOpenChange={setOpen}
      align="end"
      className="w-lg"
      trigger={
        <button
          type="button"
          className="flex h-7 max-w-56 items-center gap-1 rounded-md px-1.5 text-[13px] text-muted hover:bg-hover"
        >
          <span className="truncate">Default model{model && `: ${model.model}`}</span>
          <ChevronDown size={13} />
        </button>
      }
    >
      <ModelList providers={providers} chosen={model ? [model] : []} onChoose={choose} />
      {model && (
        <Button look="link" className="m-2 self-start px-1.5" onClick={() => choose()}>
          Use the same as other chats
        </Button>
      )}
    </Popover>
  );
}

function Chats({ project: { name, chats } }: { project: ProjectDetails }): ReactElement {
  const latest = { filter: { project: name }, offset: 0, limit: SHOWN_CHATS };
  const rows = useOutcome('library.list', latest, 'library.changed').value?.rows;
  return (
    <Part
      title="Its chats"
      action={
        chats > SHOWN_CHATS && (
          <Button look="link" onClick={() => showInTable({ chips: { project: name } })}>
            List all {chats.toLocaleString('en')}
          </Button>
        )
      }
    >
      <div className="-mx-2.5">
        {rows?.map((row) => (
          <button
            key={row.id}
            type="button"
            draggable
            className="flex h-8.5 w-full items-center gap-3 rounded-lg px-2.5 hover:bg-hover"
            onClick={() => openChat({ chat: row.id })}
            onDragStart={(event) => dragChats(event, [row])}
          >
            <span dir="auto" className="flex-1 truncate text-left">
              {row.title || UNTITLED}
            </span>
            <span className="text-xs text-muted">
              {agentLabel(row.agent)} · {shortDate(row.updated)}
            </span>
          </button>
        ))}
      </div>
    </Part>
  );
}
