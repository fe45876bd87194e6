import { Download, type LucideIcon, Search, Settings, SquarePen, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { COMMANDS, type Command, type CommandId } from '#shared/commands';
import { plural } from '#shared/text';
import { call } from '../api';
import { runCommand } from '../app/commands';
import { showDialog } from '../app/layout';
import { useLibraryStatus } from '../app/library-status';
import { Button, IconButton } from '../ui/Button';
import { dayGroup } from '../ui/dates';
import { shortcutLabel } from '../ui/keys';
import { RowList } from '../ui/RowList';
import { usePagedRows } from '../ui/use-paged-rows';
import { ChatListItem } from './ChatListItem';
import { useUnreadableFiles } from './use-unreadable-files';

const loadChats = (offset: number, limit: number) => call('library.list', { filter: {}, offset, limit });

export function Sidebar(): ReactElement {
  const rows = usePagedRows(loadChats);
  const { indexing, problem } = useLibraryStatus();
  const unreadable = useUnreadableFiles();
  return (
    <aside className="flex w-68 max-w-[40vw] shrink-0 flex-col border-r bg-sidebar">
      <div className="flex flex-col gap-0.5 p-2.5 pb-1">
        <CommandRow id="new-chat" icon={SquarePen} />
        <CommandRow id="search" icon={Search} />
        <CommandRow id="import" icon={Download} />
      </div>
      <nav aria-label="Chats" className="min-h-0 flex-1">
        {rows.total === 0 && !indexing && !problem ? (
          <p className="px-5 py-4 text-muted">Your chats will be listed here.</p>
        ) : (
          <RowList rows={rows}>
            {(row, position) => {
              const group = dayGroup(row.updated);
              const previous = rows.rowAt(position - 1);
              const startsGroup = position === 0 || (previous && dayGroup(previous.updated) !== group);
              return (
                <div key={row.id} className="px-2.5">
                  {startsGroup && (
                    <h2 className="px-2.5 pt-4 pb-1 text-xs font-semibold text-muted">{group}</h2>
                  )}
                  <ChatListItem row={row} />
                </div>
              );
            }}
          </RowList>
        )}
      </nav>
      {unreadable.length > 0 && (
        <Button
          look="link"
          className="mx-5 mt-2 self-start text-xs text-danger"
          onClick={() => showDialog('unreadable')}
        >
          {plural(unreadable.length, 'unreadable file')}
        </Button>
      )}
      <div className="flex items-center py-3 pr-3.5 pl-5 text-xs text-muted">
        <p className="flex-1 truncate">
          {rows.total !== undefined && !problem && plural(rows.total, 'chat')}
          {indexing > 0 && ` · indexing ${indexing.toLocaleString('en')} more`}
        </p>
        <IconButton icon={Trash2} label={COMMANDS.trash.label} onClick={() => runCommand('trash')} />
        <IconButton icon={Settings} label={COMMANDS.settings.label} onClick={() => runCommand('settings')} />
      </div>
    </aside>
  );
}

function CommandRow({ id, icon: Icon }: { id: CommandId; icon: LucideIcon }): ReactElement {
  const { label, shortcut }: Command = COMMANDS[id];
  return (
    <button
      type="button"
      className="flex items-center gap-2 rounded-lg px-2.5 py-1.5 hover:bg-hover"
      onClick={() => runCommand(id)}
    >
      <Icon size={16} />
      {label}
      {shortcut && (
        <span aria-hidden className="ml-auto text-[11px] text-muted">
          {shortcutLabel(shortcut)}
        </span>
      )}
    </button>
  );
}
