import { Search } from 'lucide-react';
import { type FocusEvent, type ReactElement, useCallback, useEffect, useRef } from 'react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { inTurns } from '#shared/base/async';
import type { TablePage as Page, Subset, TableRow, TableView } from '#shared/ipc/table';
import { takeOperators } from '#shared/search-operators';
import { call } from '../../state/api';
import { useLibraryStatus } from '../../state/news';
import {
  keepListed,
  listedViewOf,
  NO_FILTERS,
  setChips,
  setFilters,
  TABLES,
  type Table,
  viewOf,
} from '../../state/table';
import { asChanged } from '../../state/under-way';
import { undoLatest } from '../../state/undo';
import { useAnswer, usePagedRows } from '../../state/use-answer';
import { Button } from '../../ui/Button';
import { isKey } from '../../ui/keys';
import { Menu, MenuItem } from '../../ui/Menu';
import { Chip, FilterMenus, IDLE } from '../search/SearchChips';
import { ActivityChart } from './ActivityChart';
import { ChatTable } from './ChatTable';
import { EraseQuestion, TableBar } from './TableBar';
import { TablePreview } from './TablePreview';
import { cursorIn, type Rows, useErasing } from './table-input';

const SUBSETS: Record<Subset, string> = {
  active: 'Not archived',
  archived: 'Archived',
  pinned: 'Pinned',
  private: 'Private',
  'one-line': 'One-line chats',
  untitled: 'Untitled chats',
  duplicate: 'Extra copies',
};

const inTurn = inTurns();

/** The rows in view, with the view that they answer. */
function useRows(table: Table): Rows {
  const typed = useStore(table, useShallow(viewOf));
  const checked = useRef('');
  // biome-ignore lint/correctness/useExhaustiveDependencies: each view asks anew, but a turn takes the latest, so typing builds no queue.
  const load = useCallback(
    (offset: number, limit: number) =>
      inTurn(async (): Promise<Page & { view: TableView }> => {
        const view = listedViewOf(table.getState());
        const page = await call('table.page', { view, offset, limit });
        if (page.version !== checked.current) await keepListed(table, view);
        checked.current = page.version;
        // With no filter, those that are on their way out are not counted either.
        const inPlace = view.query.trim() || view.only ? page.inPlace : page.total;
        return { ...page, rows: page.rows.map(asChanged), inPlace, view };
      }),
    [table, typed],
  );
  return usePagedRows(load);
}

/** Most controls here go once they are used, and the rows then take the keyboard. Returns the page's `onFocus`. */
function useKeptFocus(): (event: FocusEvent) => void {
  const focused = useRef<Element>(undefined);
  useEffect(() => {
    if (!focused.current || focused.current.isConnected) return;
    focused.current = undefined;
    if (document.activeElement === document.body)
      document.querySelector<HTMLElement>('#chat-table, #no-rows')?.focus();
  });
  return ({ target }) => {
    focused.current = target;
  };
}

export const LibraryTable = (): ReactElement => <TablePage place="library" />;
export const TrashTable = (): ReactElement => <TablePage place="trash" />;

function TablePage({ place }: { place: TableView['place'] }): ReactElement {
  const table = TABLES[place];
  const rows = useRows(table);
  const { cursor, isPreviewing } = useStore(table);
  const onFocus = useKeptFocus();
  const { page } = rows;
  const previewed: TableRow | undefined = isPreviewing ? rows.rowAt(cursorIn(rows, cursor)) : undefined;

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only notes which control has the keyboard.
    <div className="flex min-h-0 flex-1 flex-col" onFocus={onFocus}>
      <Filters table={table} />
      {place === 'library' && <ActivityChart table={table} />}
      <TableBar table={table} rows={rows} />
      {page?.total === 0 ? (
        <NoRows table={table} page={page} />
      ) : (
        <div className="flex min-h-0 flex-1 border-t">
          <ChatTable table={table} rows={rows} />
          {isPreviewing && page && <TablePreview table={table} view={page.view} row={previewed} />}
        </div>
      )}
      <EraseQuestion inTrash={page?.inPlace ?? 0} />
    </div>
  );
}

function Filters({ table }: { table: Table }): ReactElement {
  const { place, text, chips, only } = useStore(table);
  const labels = useAnswer('table.labels', { place }, 'library.changed');
  const input = useRef<HTMLInputElement>(null);
  const label = place === 'trash' ? 'Search the Trash' : 'Search the library';
  const backToInput = (): void => input.current?.focus();

  function type({ value, selectionStart }: HTMLInputElement): void {
    const { rest, operators } =
      selectionStart === value.length ? takeOperators(value) : { rest: value, operators: {} };
    setFilters(table, { text: rest, chips: { ...chips, ...operators } });
  }

  function showOnly(subset?: Subset): void {
    setFilters(table, { only: subset });
    backToInput();
  }

  return (
    <div className="flex flex-wrap items-center gap-1.5 border-b px-4.5 py-2">
      <label className="flex h-7 min-w-36 flex-1 items-center gap-2.5">
        <Search size={16} />
        <input
          ref={input}
          // biome-ignore lint/a11y/noAutofocus: the page takes the place of the message box, which had the keyboard.
          autoFocus
          aria-label={label}
          placeholder={label}
          dir="auto"
          spellCheck={false}
          className="w-0 flex-1 outline-none"
          value={text}
          onChange={({ target }) => type(target)}
          onKeyDown={(event) => {
            if (!isKey(event, 'ArrowDown') && !isKey(event, 'Enter')) return;
            event.preventDefault();
            document.getElementById('chat-table')?.focus();
          }}
        />
      </label>
      {only && <Chip text={SUBSETS[only]} onRemove={() => showOnly()} />}
      <FilterMenus
        chips={chips}
        labels={labels}
        setChip={(operator, value) => setChips(table, { [operator]: value })}
        onChange={backToInput}
      />
      {place === 'library' && !only && (
        <Menu
          trigger={
            <button type="button" className={IDLE}>
              Kind
            </button>
          }
        >
          {Object.entries(SUBSETS).map(([subset, name]) => (
            <MenuItem key={subset} onClick={() => showOnly(subset as Subset)}>
              {name}
            </MenuItem>
          ))}
        </Menu>
      )}
    </div>
  );
}

function NoRows({ table, page }: { table: Table; page: Page }): ReactElement {
  const indexing = useLibraryStatus((status) => status.indexing);
  const isTrash = table === TABLES.trash;
  const isErasing = useErasing(({ underWay }) => underWay > 0);
  function reason(): string {
    // Its rows go at once, and the last of their traces only later.
    if (isErasing && isTrash) return 'Erasing…';
    if (indexing && !isTrash) return 'Still indexing. Nothing found so far.';
    if (page.inPlace > 0) return 'No chat has all of that.';
    return isTrash ? 'The Trash is empty.' : 'The library is empty.';
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: Undo goes on working once the last row has gone.
    <div
      id="no-rows"
      tabIndex={-1}
      onKeyDown={(event) => isKey(event, 'CmdOrCtrl+Z') && undoLatest()}
      className="flex flex-1 flex-col items-center justify-center gap-2 border-t px-6 text-center text-muted outline-none"
    >
      <p>{page.problem ?? reason()}</p>
      {page.inPlace > 0 && (
        <Button look="link" onClick={() => setFilters(table, NO_FILTERS)}>
          Clear the search
        </Button>
      )}
    </div>
  );
}
