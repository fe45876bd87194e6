// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot hold a virtual list's rows.
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid has the keyboard, and names its active row.
// biome-ignore-all lint/a11y/useKeyWithClickEvents: see above.
import { clsx } from 'clsx';
import { clamp } from 'es-toolkit';
import { Archive, ArrowDown, ArrowUp, Lock, Pin, Trash2, Undo2 } from 'lucide-react';
import { type ReactElement, type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import { Virtualizer } from 'virtua';
import { useStore } from 'zustand';
import { dollars } from '#shared/base/text';
import { agentLabel } from '#shared/chat/agents';
import { UNTITLED } from '#shared/chat/title';
import type { Column, TableRow } from '#shared/ipc/table';
import { dragChats, useProject } from '../../state/projects';
import { select, selectRows, sortBy, TABLES, type Table } from '../../state/table';
import { IconButton } from '../../ui/Button';
import { shortDate } from '../../ui/dates';
import { ContextMenu } from '../../ui/Menu';
import { rowWith } from '../../ui/RowList';
import { ChatActions } from '../organise/ChatActions';
import {
  cursorIn,
  onRowClick,
  onTableKey,
  openRow,
  type Rows,
  remove,
  restore,
  targetsIn,
} from './table-input';

/** In pixels, for the heading too. */
const ROW_HEIGHT = 36;
const ROW = 'flex h-9 items-center gap-3 border-b pr-3';
const BOX = '-mr-3 grid h-full w-11 shrink-0 place-items-center pl-1.5';

interface ColumnLook {
  name: string;
  /** Its width, and the width of table below which it gives way. */
  className: string;
  cell(row: TableRow): ReactNode;
}

const NUMBER = 'justify-end text-right tabular-nums';
const COLUMNS: Record<Column, ColumnLook> = {
  title: { name: 'Title', className: 'min-w-0 flex-1', cell: (row) => <Title row={row} /> },
  agent: { name: 'Source', className: 'w-22 @max-md:hidden', cell: ({ agent }) => agentLabel(agent) },
  project: { name: 'Project', className: 'w-26 @max-2xl:hidden', cell: ({ project }) => project },
  date: { name: 'Started', className: 'w-23 @max-4xl:hidden', cell: ({ date }) => shortDate(date) },
  updated: {
    name: 'Last active',
    className: 'w-23 @max-xs:hidden',
    cell: ({ updated }) => shortDate(updated),
  },
  deleted: {
    name: 'Deleted',
    className: 'w-23 @max-md:hidden',
    cell: ({ deleted }) => deleted && shortDate(deleted),
  },
  messages: {
    name: 'Messages',
    className: `w-19 ${NUMBER} @max-xl:hidden`,
    cell: ({ messages }) => messages.toLocaleString('en'),
  },
  cost: {
    name: 'Cost',
    className: `w-16 ${NUMBER} @max-3xl:hidden`,
    cell: ({ cost }) => cost > 0 && dollars(cost),
  },
};

const SHOWN: Record<keyof typeof TABLES, Column[]> = {
  library: ['title', 'agent', 'project', 'date', 'updated', 'messages', 'cost'],
  trash: ['title', 'agent', 'project', 'date', 'deleted', 'messages'],
};

interface TableProps {
  table: Table;
  rows: Rows;
}

export function ChatTable({ table, rows }: TableProps): ReactElement {
  const grid = useRef<HTMLDivElement>(null);
  const { place, cursor } = useStore(table);
  const cursorAt = cursorIn(rows, cursor);
  const total = rows.total ?? 0;
  const positions = useMemo(() => ({ length: total }), [total]);
  const hasRows = total > 0;

  // biome-ignore lint/correctness/useExhaustiveDependencies: only the user's moves scroll, not a reordering.
  useLayoutEffect(() => {
    const { current: scroller } = grid;
    if (!scroller) return;
    const top = cursorAt * ROW_HEIGHT;
    scroller.scrollTop = clamp(scroller.scrollTop, top + 2 * ROW_HEIGHT - scroller.clientHeight, top);
    rows.showFrom(scroller.scrollTop / ROW_HEIGHT);
  }, [cursor, hasRows]);

  const body = (
    <div role="rowgroup" className="takes-clicks">
      <Virtualizer
        scrollRef={grid}
        data={positions}
        itemSize={ROW_HEIGHT}
        startMargin={ROW_HEIGHT}
        keepMounted={hasRows ? [cursorAt] : []}
      >
        {(_, position) => (
          <Row
            key={position}
            table={table}
            rows={rows}
            position={position}
            isCursor={position === cursorAt}
          />
        )}
      </Virtualizer>
    </div>
  );
  return (
    <div
      ref={grid}
      id="chat-table"
      role="grid"
      tabIndex={0}
      aria-label={place === 'trash' ? 'Deleted chats' : 'All chats'}
      aria-busy={!rows.page}
      aria-multiselectable
      aria-rowcount={total + 1}
      aria-activedescendant={rows.rowAt(cursorAt) && `table-row-${cursorAt}`}
      className="group/grid @container min-w-0 flex-1 overflow-y-auto outline-none [overflow-anchor:none]"
      onKeyDown={(event) => onTableKey(event, table, rows)}
      onScroll={({ currentTarget }) => rows.showFrom(currentTarget.scrollTop / ROW_HEIGHT)}
    >
      <Heading table={table} rows={rows} />
      <ContextMenu list={body}>
        {(id) => {
          const row = rowWith(rows, id);
          return row && <RowActions table={table} rows={rows} row={row} />;
        }}
      </ContextMenu>
    </div>
  );
}

function Heading({ table, rows }: TableProps): ReactElement {
  const { place, sort, isDescending, selected } = useStore(table);
  const Arrow = isDescending ? ArrowDown : ArrowUp;
  const isAll = selected.size > 0 && selected.size === rows.total;
  return (
    <div role="row" aria-rowindex={1} className={`${ROW} sticky top-0 z-1 bg-canvas text-xs text-muted`}>
      <div role="gridcell" className={BOX}>
        <input
          ref={(box) => void Object.assign(box ?? {}, { indeterminate: selected.size > 0 && !isAll })}
          type="checkbox"
          aria-label="Select all"
          checked={isAll}
          onChange={() => (isAll ? select(table) : rows.page && selectRows(table, rows.page.view))}
        />
      </div>
      {SHOWN[place].map((column) => (
        <div
          key={column}
          role="columnheader"
          aria-sort={column === sort ? (isDescending ? 'descending' : 'ascending') : undefined}
          className={`flex ${COLUMNS[column].className}`}
        >
          <button
            type="button"
            className={clsx(
              'flex h-7 items-center gap-1 rounded-sm font-medium whitespace-nowrap hover:text-text',
              column === sort && 'text-text',
            )}
            onClick={() => sortBy(table, column)}
          >
            {COLUMNS[column].name}
            {column === sort && <Arrow size={12} />}
          </button>
        </div>
      ))}
      {place === 'trash' && <div className="w-14" />}
    </div>
  );
}

function Row({
  table,
  rows,
  position,
  isCursor,
}: TableProps & { position: number; isCursor: boolean }): ReactElement {
  const row = rows.rowAt(position);
  const view = rows.page?.view;
  const isSelected = useStore(table, ({ selected }) => selected.has(row?.id ?? ''));
  const isPreviewed = useStore(table, ({ isPreviewing }) => isPreviewing && isCursor);
  if (!row || !view) return <div className={ROW} />;
  const title = row.title || UNTITLED;
  return (
    <div
      data-menu={view.place === 'library' ? row.id : undefined}
      id={`table-row-${position}`}
      role="row"
      aria-rowindex={position + 2}
      aria-selected={isSelected}
      className={clsx(
        ROW,
        isSelected ? 'bg-accent-wash' : isPreviewed ? 'bg-hover' : 'hover:bg-prompt',
        isCursor && '-outline-offset-2 outline-accent group-focus-visible/grid:outline-2',
      )}
      // The grid keeps the keyboard, which a control in a row would lose as it scrolled away.
      onFocus={({ currentTarget }) => currentTarget.closest<HTMLElement>('[role=grid]')?.focus()}
      onClick={(event) => onRowClick(event, table, rows, position)}
      onDoubleClick={() => openRow(view, row.id)}
      draggable={view.place === 'library'}
      onDragStart={(event) => dragChats(event, isSelected ? targetsIn(table, rows) : [row])}
    >
      <div
        role="gridcell"
        className={BOX}
        onClick={(event) => onRowClick(event, table, rows, position, true)}
        onDoubleClick={(event) => event.stopPropagation()}
      >
        <input type="checkbox" tabIndex={-1} aria-label={`Select ${title}`} checked={isSelected} readOnly />
      </div>
      {SHOWN[view.place].map((column) => (
        <div
          key={column}
          role="gridcell"
          className={clsx(
            'truncate',
            COLUMNS[column].className,
            column !== 'title' && 'text-[13px] text-muted',
          )}
        >
          {COLUMNS[column].cell(row)}
        </div>
      ))}
      {view.place === 'trash' && (
        <div role="gridcell" className="flex w-14" onClick={(event) => event.stopPropagation()}>
          <IconButton icon={Undo2} tabIndex={-1} label={`Restore ${title}`} onClick={() => restore([row])} />
          <IconButton
            icon={Trash2}
            tabIndex={-1}
            label={`Erase ${title}`}
            onClick={() => remove(TABLES.trash, [row])}
          />
        </div>
      )}
    </div>
  );
}

/** Drawn only while the menu is open, so a large selection is copied only then. */
function RowActions({ table, rows, row }: TableProps & { row: TableRow }): ReactElement {
  return (
    <ChatActions chats={table.getState().selected.has(row.id) ? targetsIn(table, rows) : [row]} marks={row} />
  );
}

function Title({ row }: { row: TableRow }): ReactElement {
  const isPrivate = useProject(row.project ?? undefined)?.private || row.private;
  return (
    <span className="flex items-center gap-1.5">
      <span dir="auto" title={row.title} className="truncate">
        {row.title || UNTITLED}
      </span>
      {row.pinned && <Pin role="img" aria-label="Pinned" size={12} className="text-muted" />}
      {row.archived && <Archive role="img" aria-label="Archived" size={12} className="text-muted" />}
      {isPrivate && <Lock role="img" aria-label="Private" size={12} className="text-muted" />}
    </span>
  );
}
