import {
  Archive,
  ArrowLeft,
  ArrowRight,
  Ellipsis,
  Folder,
  ListChecks,
  Lock,
  type LucideIcon,
  PanelLeft,
  Pencil,
  Share,
  Tag,
} from 'lucide-react';
import type { ReactElement } from 'react';
import { agentLabel, OWN_AGENT } from '#shared/chat/agents';
import type { ChatHead } from '#shared/chat/schema';
import { UNTITLED } from '#shared/chat/title';
import { COMMANDS } from '#shared/commands';
import { ResumeButton } from '../features/capture/ResumeButton';
import { ChatActions } from '../features/organise/ChatActions';
import { RelatedChats } from '../features/search/RelatedChats';
import { OutlineButton } from '../features/transcript/Outline';
import { FilesChangedButton } from '../features/work/Work';
import { runCommand } from '../state/commands';
import { focusComposer, useLayout } from '../state/layout';
import { showPage, useHistory, usePage } from '../state/navigation';
import { editChat, isTemporary, useChat } from '../state/open-chat';
import { useProject } from '../state/projects';
import { IconButton } from '../ui/Button';
import { dayAndTime, daysBetween } from '../ui/dates';
import { Menu, MenuItem } from '../ui/Menu';
import { RenameField } from '../ui/RenameField';
import { PAGES } from './pages';

export function ChatHeader(): ReactElement {
  const head = useChat(({ view }) => view?.head);
  const hasChanges = useChat(({ view }) => view?.hasChanges);
  const isSaved = useChat((open) => !isTemporary(open));
  const { isRenaming, isSidebarOpen } = useLayout();
  const page = usePage();
  const project = useProject(head?.project);

  function finishRenaming(title: string | undefined, isByKey: boolean): void {
    useLayout.setState({ isRenaming: false });
    if (isByKey) focusComposer();
    if (title) void editChat({ type: 'set', fields: { title } });
  }

  return (
    <header className="flex h-12.5 shrink-0 items-center gap-3 border-b pr-3 pl-4.5">
      <IconButton
        icon={PanelLeft}
        label={isSidebarOpen ? 'Hide the chat list' : 'Show the chat list'}
        className={isSidebarOpen ? 'md:hidden' : undefined}
        onClick={() => runCommand('toggle-sidebar')}
      />
      <BackAndForward />
      {head && isRenaming ? (
        <RenameField value={head.title} onDone={finishRenaming} />
      ) : (
        <h1
          dir="auto"
          title={head?.title}
          className="truncate font-semibold"
          onDoubleClick={() => runCommand('rename')}
        >
          {page ? PAGES[page.name].title(page.param) : head?.title || UNTITLED}
        </h1>
      )}
      {/* Apart from the labels, which give way to a long title. */}
      {head && (head.private || project?.private) && <Pill icon={Lock} text="Private" />}
      {head && <ChatLabels head={head} />}
      <div className="ml-auto flex shrink-0 items-center gap-1">
        {head && hasChanges && <FilesChangedButton key={`files ${head.id}`} chat={head.id} />}
        {head && <ResumeButton key={head.id} head={head} />}
        {head && isSaved && <RelatedChats key={`related ${head.id}`} head={head} />}
        {head && <OutlineButton />}
        {head && isSaved && (
          <Menu trigger={<IconButton icon={Ellipsis} label="Chat actions" />}>
            <ChatActions chats={[head]} marks={head}>
              <MenuItem icon={Pencil} onClick={() => runCommand('rename')}>
                {COMMANDS.rename.label}
              </MenuItem>
              <MenuItem icon={ListChecks} onClick={() => runCommand('summarise')}>
                {COMMANDS.summarise.label}
              </MenuItem>
              <MenuItem icon={Share} onClick={() => runCommand('share')}>
                {COMMANDS.share.label}
              </MenuItem>
            </ChatActions>
          </Menu>
        )}
      </div>
    </header>
  );
}

function BackAndForward(): ReactElement {
  const { places, at } = useHistory();
  return (
    <div className="-mx-1.5 flex shrink-0">
      <IconButton
        icon={ArrowLeft}
        label={COMMANDS.back.label}
        disabled={at === 0}
        onClick={() => runCommand('back')}
      />
      <IconButton
        icon={ArrowRight}
        label={COMMANDS.forward.label}
        disabled={at === places.length - 1}
        onClick={() => runCommand('forward')}
      />
    </div>
  );
}

const MOST_TAGS = 3;

/** A chat's dates, source, project and tags, beside its title. */
function ChatLabels({ head }: { head: ChatHead }): ReactElement {
  const tags = [...new Set(head.tags)];
  const project = useProject(head.project);
  return (
    // Those that do not fit wrap out of sight. The empty item in front lets even the first do so.
    <div className="flex h-6 min-w-0 shrink-[4] flex-wrap gap-1.5 overflow-hidden before:-mr-1.5 before:h-6 empty:hidden">
      {head.archived && <Pill icon={Archive} text="Archived" />}
      <time
        dateTime={head.date}
        title={`Started ${dayAndTime(head.date)}`}
        className="shrink-0 pr-1.5 text-xs/6 text-muted"
      >
        {daysBetween(head.date, head.updated)}
      </time>
      {head.agent !== OWN_AGENT && <Pill text={agentLabel(head.agent)} />}
      {project && (
        <button
          type="button"
          aria-label={`Open the project ${project.name}`}
          className="rounded-full hover:bg-hover"
          onClick={() => showPage('project', project.name)}
        >
          <Pill icon={Folder} text={project.name} />
        </button>
      )}
      {tags.slice(0, MOST_TAGS).map((tag) => (
        <Pill key={tag} icon={Tag} text={tag} />
      ))}
      {tags.length > MOST_TAGS && <Pill text={`+${tags.length - MOST_TAGS}`} />}
    </div>
  );
}

function Pill({ icon: Icon, text }: { icon?: LucideIcon; text: string }): ReactElement {
  return (
    <span className="flex h-6 max-w-40 shrink-0 items-center gap-1 rounded-full border px-2.5 text-xs text-muted">
      {Icon && <Icon size={11} />}
      <span className="truncate">{text}</span>
    </span>
  );
}
