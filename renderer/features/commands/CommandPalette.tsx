import Fuse from 'fuse.js';
import { ChevronRight } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { flushSync } from 'react-dom';
import { COMMANDS, type CommandId } from '#shared/commands';
import { needsArgument } from '#shared/slash';
import { canRun, runCommand, WINDOW_COMMANDS } from '../../state/commands';
import { closeDialog } from '../../state/layout';
import { Dialog } from '../../ui/Dialog';
import { shortcutLabel } from '../../ui/keys';
import { useOptionList } from '../../ui/use-option-list';

function matching(query: string): CommandId[] {
  const ids = WINDOW_COMMANDS.filter((id) => id !== 'palette' && canRun(id) && !needsArgument(id));
  if (!query) return ids;
  const commands = ids.map((id) => ({ id, ...COMMANDS[id] }));
  return new Fuse(commands, { keys: ['label', 'slash'], threshold: 0.35, ignoreLocation: true })
    .search(query)
    .map(({ item }) => item.id);
}

function choose(id: CommandId): void {
  // The dialog hands the focus back as it closes, and must not take it from what the command opens.
  flushSync(closeDialog);
  setTimeout(() => runCommand(id));
}

export function CommandPalette(): ReactElement {
  const [query, setQuery] = useState('');
  const ids = matching(query.trim().replace(/^\//, ''));
  const list = useOptionList(ids, choose);
  return (
    <Dialog title="Command palette" isBare onClose={closeDialog}>
      <div className="flex items-center gap-2.5 border-b px-4.5">
        <ChevronRight size={18} />
        <input
          {...list.inputProps}
          aria-label="Command"
          placeholder="Type a command"
          className="h-13.5 min-w-0 flex-1 text-base outline-none"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
      </div>
      <div {...list.listProps('Commands')} className="max-h-100 overflow-y-auto p-2">
        {ids.map((id, position) => {
          const { label, slash, shortcut } = COMMANDS[id];
          return (
            <div
              key={id}
              {...list.optionProps(position)}
              className="flex items-baseline gap-3 rounded-lg px-3 py-2 aria-selected:bg-hover"
            >
              <span className="truncate">{label}</span>
              {slash && <span className="font-mono text-xs text-muted">/{slash[0]}</span>}
              {shortcut && (
                <span className="ml-auto shrink-0 text-xs text-muted">{shortcutLabel(shortcut)}</span>
              )}
            </div>
          );
        })}
        {ids.length === 0 && (
          <p role="status" className="py-8 text-center text-muted">
            No command matches.
          </p>
        )}
      </div>
    </Dialog>
  );
}
