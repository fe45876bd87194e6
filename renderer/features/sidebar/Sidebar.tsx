import type { LucideIcon } from 'lucide-react';
import { Activity, Brain, LibraryBig, Search, SquarePen, SquareTerminal } from 'lucide-react';
import type { ReactElement } from 'react';
import { useCallback } from 'react';
import { agentLabel } from '#shared/chat/agents';
import { COMMANDS, type CommandId } from '#shared/commands';
import { runCommand } from '../../state/commands';
import { useFolds } from '../../state/folds';
import { loadRows, showView, useList } from '../../state/list-state';
import { usePage } from '../../state/navigation';
import { useLibraryStatus } from '../../state/news';
import { useUnderWay } from '../../state/under-way';
import { usePagedRows } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { shortcutLabel } from '../../ui/keys';
import { ProjectsSection } from '../projects/ProjectsSection';
import { ChatList } from './ChatList';
import { FilterChips } from './FilterChips';
import { SelectionBar } from './SelectionBar';
import { SidebarFooter } from './SidebarFooter';

const TOP_ROWS: [CommandId, LucideIcon][] = [
  ['new-chat', SquarePen],
  ['search', Search],
];
const PLACES: [CommandId, LucideIcon][] = [
  ['library', LibraryBig],
  ['memory', Brain],
  ['activity', Activity],
];

export function Sidebar(): ReactElement {
  const view = useList((list) => list.view);
  const isSelecting = useList(({ selected }) => selected.size > 0);
  const folds = useFolds();
  const page = usePage();
  const rows = usePagedRows(
    // biome-ignore lint/correctness/useExhaustiveDependencies: `loadRows` reads the folds.
    useCallback((offset: number, limit: number) => loadRows(view, offset, limit), [view, folds]),
  );
  const listing = rows.page;
  return (
    <aside className="flex w-68 max-w-[40vw] shrink-0 flex-col border-r bg-sidebar">
      {/* In a low window these shrink to a row of icons, which leaves room for the list. */}
      <div className="p-2.5 pb-1 short:flex short:*:flex-1 short:*:justify-center short:[&_span]:sr-only">
        {TOP_ROWS.map(([id, icon]) => {
          const { label, shortcut } = COMMANDS[id];
          return (
            <SidebarRow
              key={id}
              icon={icon}
              label={label}
              note={!!shortcut && <span aria-hidden>{shortcutLabel(shortcut)}</span>}
              onClick={() => runCommand(id)}
            />
          );
        })}
        <div className="flex short:contents">
          {PLACES.filter(([id]) => id !== 'activity' || listing?.hasActivity).map(([id, Icon]) => (
            <button
              key={id}
              type="button"
              aria-current={page?.name === id ? 'page' : undefined}
              className="flex h-8.5 min-w-0 items-center gap-1.5 rounded-lg px-1.5 text-[13px] first:pl-2.5 hover:bg-hover aria-[current]:bg-hover short:flex-1 short:justify-center"
              onClick={() => runCommand(id)}
            >
              <Icon size={16} />
              <span className="truncate">{COMMANDS[id].label}</span>
            </button>
          ))}
        </div>
      </div>
      <ProjectsSection />
      {!!listing?.inLibrary && <FilterChips />}
      <nav aria-label="Chats" className="flex min-h-0 flex-1 flex-col">
        <div className="px-2.5">
          {listing?.folded.map(({ name, chats }) => (
            <SidebarRow
              key={name}
              icon={SquareTerminal}
              label={agentLabel(name)}
              note={<span>{chats.toLocaleString('en')} chats</span>}
              onClick={() => showView({ agent: name })}
            />
          ))}
        </div>
        <div className="min-h-0 flex-1">
          {listing?.total === 0 && listing.closed.length === 0 ? (
            <NoChats inLibrary={listing.inLibrary} />
          ) : (
            <ChatList rows={rows} closed={listing?.closed} />
          )}
        </div>
      </nav>
      {isSelecting && <SelectionBar total={rows.total ?? 0} />}
      <SidebarFooter listing={listing} />
    </aside>
  );
}

function NoChats({ inLibrary }: { inLibrary: number }): ReactElement | null {
  const { indexing, problem } = useLibraryStatus();
  const { archived, ...filter } = useList((list) => list.view);
  const isFiltered = Object.values(filter).some(Boolean);
  const isChanging = useUnderWay((all) => all.length > 0);
  if (indexing || problem || isChanging) return null;
  if (inLibrary === 0) return <p className="px-5 py-4 text-muted">Your chats will be listed here.</p>;
  const [sentence, action, view] =
    isFiltered || archived
      ? [isFiltered ? 'No chats match these filters.' : 'The archive is empty.', 'Show all chats', {}]
      : ['Every chat is archived.', 'Show the archive', { archived: true }];
  return (
    <div className="px-5 py-4">
      <p className="text-muted">{sentence}</p>
      <Button look="link" onClick={() => showView(view)}>
        {action}
      </Button>
    </div>
  );
}

interface SidebarRowProps {
  icon: LucideIcon;
  label: string;
  /** A count or a shortcut, at the far end. */
  note?: ReactElement | false;
  onClick(): void;
}

function SidebarRow({ icon: Icon, label, note, onClick }: SidebarRowProps): ReactElement {
  return (
    <button
      type="button"
      className="flex h-8.5 w-full shrink-0 items-center gap-2 rounded-lg px-2.5 hover:bg-hover"
      onClick={onClick}
    >
      <Icon size={16} />
      <span className="truncate">{label}</span>
      {note && <span className="ml-auto shrink-0 text-[11px] text-muted">{note}</span>}
    </button>
  );
}
