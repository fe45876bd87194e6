import { xor } from 'es-toolkit';
import { createStore, type StoreApi } from 'zustand';
import type { Column, Subset, TableFilter, TableView } from '#shared/ipc/table';
import { type Operators, queryOf } from '#shared/search-operators';
import { call } from './api';
import { showPage } from './navigation';
import { leaving } from './under-way';

interface Filters {
  text: string;
  chips: Operators;
  only?: Subset;
}

interface TableState extends Filters, Pick<TableView, 'place' | 'sort' | 'isDescending'> {
  selected: ReadonlySet<string>;
  /** The row that the keys and the preview are on. The id keeps it on the same chat when the rows move. */
  cursor: { position: number; id?: string };
  /** Where a range that is chosen with Shift begins. */
  anchor: number;
  isPreviewing: boolean;
  /** Counts the user's choices, so that a slow answer never replaces a newer one. */
  choices: number;
}

export type Table = StoreApi<TableState>;

export const NO_FILTERS: Filters = { text: '', chips: {}, only: undefined };
const NONE: ReadonlySet<string> = new Set();
const AT_TOP = { cursor: { position: 0 }, anchor: 0 };

const createTable = (place: TableView['place'], sort: Column): Table =>
  createStore<TableState>(() => ({
    place,
    sort,
    isDescending: true,
    ...NO_FILTERS,
    ...AT_TOP,
    selected: NONE,
    isPreviewing: false,
    choices: 0,
  }));

/** They outlive their pages, so that Back finds each as it was left. */
export const TABLES = { library: createTable('library', 'updated'), trash: createTable('trash', 'deleted') };

export function filterOf({ place, text, chips, only }: TableState): TableFilter {
  return { place, query: queryOf(chips, text), only };
}

export function viewOf(state: TableState): TableView {
  return { ...filterOf(state), sort: state.sort, isDescending: state.isDescending };
}

/** Without the chats that are on their way out of it. */
export function listedViewOf(state: TableState): TableView {
  const { place, only, chips } = state;
  const archived = only === 'archived' || (only === 'active' ? false : undefined);
  const without = place === 'library' ? leaving({ archived, project: chips.project, tag: chips.tag }) : [];
  return { ...viewOf(state), ...(without.length > 0 && { without }) };
}

/** Also drops the selection, so that no action reaches chats that are out of sight. */
export function setFilters(table: Table, filters: Partial<Filters>): void {
  select(table, NONE);
  table.setState({ ...filters, ...AT_TOP });
}

/** A chip with no value is removed. */
export function setChips(table: Table, changes: Operators): void {
  const chips = Object.entries({ ...table.getState().chips, ...changes }).filter(([, value]) => value);
  setFilters(table, { chips: Object.fromEntries(chips) });
}

export function showInTable(filters: Partial<Filters>): Promise<void> {
  setFilters(TABLES.library, { ...NO_FILTERS, ...filters });
  return showPage('library');
}

/** Names start from A, and the rest from the most. */
export function sortBy(table: Table, sort: Column): void {
  table.setState((last) => ({
    sort,
    isDescending: sort === last.sort ? !last.isDescending : !['title', 'agent', 'project'].includes(sort),
    ...AT_TOP,
  }));
}

export function select(table: Table, selected = NONE): void {
  table.setState(({ choices }) => ({ selected, choices: choices + 1 }));
}

export const toggle = (table: Table, id: string): void =>
  select(table, new Set(xor([...table.getState().selected], [id])));

/** Selects rows of the view that is drawn, which may be behind the one typed. Without a limit, to its end. */
export async function selectRows(table: Table, view: TableView, offset = 0, limit?: number): Promise<void> {
  select(table, table.getState().selected);
  const { choices } = table.getState();
  const ids = await call('table.ids', { view, offset, limit });
  if (choices === table.getState().choices) select(table, new Set(ids));
}

/** Chats that have left the table, by whatever way, leave the selection. */
export async function keepListed(table: Table, view: TableView): Promise<void> {
  if (table.getState().selected.size === 0) return;
  const listed = new Set(await call('table.ids', { view, offset: 0 }));
  const { selected } = table.getState();
  const kept = [...selected].filter((id) => listed.has(id));
  if (kept.length < selected.size) table.setState({ selected: new Set(kept) });
}
