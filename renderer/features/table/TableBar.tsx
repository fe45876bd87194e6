import {
  Archive,
  ArchiveRestore,
  Ellipsis,
  FileOutput,
  FolderInput,
  type LucideIcon,
  Tag,
  Trash2,
  Undo2,
  X,
} from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect } from 'react';
import { useStore } from 'zustand';
import { plural } from '#shared/base/text';
import { COMMANDS } from '#shared/commands';
import type { Subset, Untidy } from '#shared/ipc/table';
import { call } from '../../state/api';
import { exportChats } from '../../state/export-chats';
import { chooseLabels, idsOf, nameOf, organise, type Target } from '../../state/organise-chats';
import { filterOf, select, selectRows, setFilters, type Table } from '../../state/table';
import { useUnderWay } from '../../state/under-way';
import { ifSlowSay } from '../../state/undo';
import { useAnswer, useSettled } from '../../state/use-answer';
import { Button, IconButton } from '../../ui/Button';
import { Menu } from '../../ui/Menu';
import { Question } from '../../ui/Question';
import { notify } from '../../ui/Toasts';
import { SelectionActions } from '../sidebar/SelectionBar';
import { type Rows, remove, restore, targetsIn, useErasing } from './table-input';

const EXPLANATIONS: Partial<Record<Subset, string>> = {
  'one-line': 'Each is a short prompt, and at most a short answer.',
  duplicate: 'Each has the same messages as another chat, which is not listed.',
};

/** What the table holds and what could be tidied, or else what can be done with the selection. */
export function TableBar({ table, rows }: { table: Table; rows: Rows }): ReactElement {
  const { place, selected, only } = useStore(table);
  const { page } = rows;
  const part = page && page.total < page.inPlace ? `${page.total.toLocaleString('en')} of ` : '';
  const isSelecting = selected.size > 0;
  return (
    <div className="@container flex h-11 shrink-0 items-center gap-3 pr-3 pl-4.5 whitespace-nowrap">
      <p role="status" className="font-medium">
        {isSelecting
          ? `${selected.size.toLocaleString('en')} selected`
          : page
            ? part + plural(page.inPlace, 'chat')
            : 'Reading…'}
      </p>
      {isSelecting && page && selected.size < page.total && (
        <Button look="link" onClick={() => selectRows(table, page.view)}>
          Select all {page.total.toLocaleString('en')}
        </Button>
      )}
      {isSelecting && <Actions table={table} chats={() => targetsIn(table, rows)} />}
      {!isSelecting && only && <p className="truncate text-xs text-muted">{EXPLANATIONS[only]}</p>}
      {!isSelecting && place === 'library' && !only && <Suggestions table={table} />}
      {!isSelecting && place === 'trash' && !!page?.inPlace && (
        <Button className="ml-auto py-1!" onClick={() => useErasing.setState({ chats: 'all' })}>
          Empty Trash…
        </Button>
      )}
    </div>
  );
}

function Suggestions({ table }: { table: Table }): ReactNode {
  const query = useSettled(useStore(table, (state) => filterOf(state).query));
  const counts = Object.entries(useAnswer('table.untidy', { query }, 'library.changed') ?? {}).filter(
    ([, count]) => count > 0,
  );
  const isChanging = useUnderWay((all) => all.length > 0);
  if (counts.length === 0 || isChanging) return null;
  return (
    <div className="ml-auto flex items-center gap-3 overflow-hidden p-1.5 text-xs">
      <span className="text-muted">To tidy:</span>
      {counts.map(([kind, count]) => (
        <Button key={kind} look="link" onClick={() => setFilters(table, { only: kind as Untidy })}>
          {kind === 'duplicate' ? plural(count, kind) : `${count.toLocaleString('en')} ${kind}`}
        </Button>
      ))}
    </div>
  );
}

type Action = [label: string, icon: LucideIcon, act: (chats: Target[]) => unknown];

function actionsIn(table: Table): Action[] {
  const { place, only } = table.getState();
  if (place === 'trash')
    return [
      ['Restore', Undo2, restore],
      ['Erase…', Trash2, (chats) => remove(table, chats)],
    ];
  const on = only !== 'archived';
  return [
    [COMMANDS.tags.label, Tag, (chats) => chooseLabels('tags', chats)],
    [COMMANDS.project.label, FolderInput, (chats) => chooseLabels('project', chats)],
    [
      on ? 'Archive' : 'Unarchive',
      on ? Archive : ArchiveRestore,
      (chats) => organise(chats, { mark: 'archived', on }),
    ],
    ['Export…', FileOutput, (chats) => exportChats(idsOf(chats))],
    [COMMANDS.delete.label, Trash2, (chats) => remove(table, chats)],
  ];
}

function Actions({ table, chats }: { table: Table; chats(): Target[] }): ReactElement {
  const isLibrary = table.getState().place === 'library';
  return (
    <section aria-label="Selected rows" className="ml-auto flex items-center gap-0.5">
      {actionsIn(table).map(([label, Icon, act]) => (
        <button
          key={label}
          type="button"
          title={label}
          className="flex h-7 items-center gap-1.5 rounded-md px-2 hover:bg-hover"
          onClick={() => act(chats())}
        >
          <Icon size={15} />
          <span className={isLibrary ? '@max-4xl:sr-only' : undefined}>{label}</span>
        </button>
      ))}
      {isLibrary && (
        <Menu trigger={<IconButton icon={Ellipsis} label="More actions" />}>
          <SelectionActions chats={chats()} />
        </Menu>
      )}
      <IconButton icon={X} label="Clear the selection" onClick={() => select(table)} />
    </section>
  );
}

const stopAsking = (): void => useErasing.setState({ chats: undefined });

const countErasing = (change: 1 | -1): void =>
  useErasing.setState(({ underWay }) => ({ underWay: underWay + change }));

export function EraseQuestion({ inTrash }: { inTrash: number }): ReactNode {
  const chats = useErasing((erasing) => erasing.chats);
  useEffect(() => stopAsking, []);
  if (!chats) return null;
  const name = chats === 'all' ? plural(inTrash, 'chat') : nameOf(chats);
  const erase = async (): Promise<void> => {
    stopAsking();
    countErasing(1);
    const erasing = chats === 'all' ? call('trash.empty') : call('trash.erase', { ids: idsOf(chats) });
    await ifSlowSay('Erasing…', erasing).finally(() => countErasing(-1));
    notify(`Erased ${name}`);
  };
  return (
    <Question
      title={chats === 'all' ? 'Empty the Trash?' : 'Erase for good?'}
      onCancel={stopAsking}
      answers={
        <Button look="danger" onClick={erase}>
          Erase
        </Button>
      }
    >
      <p>This erases {name}, with any attachments. It cannot be undone.</p>
    </Question>
  );
}
