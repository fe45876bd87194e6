// What clicks and keys do in the table.

import { clamp } from 'es-toolkit';
import type { KeyboardEvent, MouseEvent } from 'react';
import { create } from 'zustand';
import type { TablePage, TableRow, TableView } from '#shared/ipc/table';
import { call } from '../../state/api';
import { deleteChats, moveToTrash } from '../../state/list-state';
import { openChat } from '../../state/open-chat';
import { idsOf, nameOf, type Target } from '../../state/organise-chats';
import { select, selectRows, TABLES, type Table, toggle } from '../../state/table';
import { ifSlowSay, offerUndo, undoLatest } from '../../state/undo';
import { isKey, stepThroughList } from '../../ui/keys';
import type { PagedRows } from '../../ui/RowList';
import { rowWith } from '../../ui/RowList';

export type Rows = PagedRows<TableRow> & { page?: TablePage & { view: TableView } };

/** What the user is being asked about erasing, and how many erasings have yet to end. */
export const useErasing = create<{ chats?: Target[] | 'all'; underWay: number }>(() => ({ underWay: 0 }));

export function cursorIn(rows: Rows, { id, position }: { id?: string; position: number }): number {
  return clamp(rows.positionOf(id) ?? position, 0, Math.max(0, (rows.total ?? 0) - 1));
}

/** The selection, and without one the row. A lone chat comes with its title, if it is among the rows held. */
export function targetsIn(table: Table, rows: Rows, row?: TableRow): Target[] {
  const { selected } = table.getState();
  if (selected.size === 0) return row ? [row] : [];
  return [...selected].map((id) => (selected.size === 1 && rowWith(rows, id)) || { id });
}

/** From the Trash it is for good, so the user is asked. */
export function remove(table: Table, chats: Target[]): unknown {
  return table === TABLES.trash ? useErasing.setState({ chats }) : deleteChats(chats);
}

export async function restore(chats: Target[]): Promise<void> {
  const ids = idsOf(chats);
  await ifSlowSay('Restoring…', call('trash.restore', { ids }));
  offerUndo(`Restored ${nameOf(chats)}`, () => moveToTrash(ids));
}

/** At a match, where the search has words. A chat in the Trash has to be restored first. */
export async function openRow(view: TableView, id: string, step = 0): Promise<void> {
  if (view.place === 'trash') return TABLES.trash.setState({ isPreviewing: true });
  const found = view.query.trim() ? await call('table.preview', { filter: view, id, step }) : undefined;
  const match = found?.messages.find(({ isCurrent }) => isCurrent);
  const words = match?.marks.map((mark) => match.text.slice(...mark));
  await openChat({ chat: id }, match && { message: match.id, words });
}

function moveTo(table: Table, rows: Rows, position: number, isExtending: boolean): void {
  const anchor = isExtending ? table.getState().anchor : position;
  table.setState({ cursor: { position, id: rows.rowAt(position)?.id }, anchor });
  if (isExtending && rows.page)
    void selectRows(table, rows.page.view, Math.min(anchor, position), Math.abs(position - anchor) + 1);
}

export function onRowClick(
  event: MouseEvent,
  table: Table,
  rows: Rows,
  position: number,
  isBox = false,
): void {
  event.stopPropagation();
  const row = rows.rowAt(position);
  moveTo(table, rows, position, event.shiftKey);
  if (event.shiftKey || !row) return;
  if (isBox || event.ctrlKey || event.metaKey) toggle(table, row.id);
  else table.setState({ isPreviewing: true });
}

export function onTableKey(event: KeyboardEvent, table: Table, rows: Rows): void {
  const action = event.target === event.currentTarget && actionFor(event, table, rows);
  if (!action) return;
  event.preventDefault();
  action();
}

function actionFor(event: KeyboardEvent, table: Table, rows: Rows): (() => unknown) | undefined {
  const { cursor, selected, isPreviewing } = table.getState();
  const position = cursorIn(rows, cursor);
  const [row, view, step] = [rows.rowAt(position), rows.page?.view, stepThroughList(event)];
  if (step) return () => moveTo(table, rows, cursorIn(rows, { position: position + step }), event.shiftKey);
  if (isKey(event, 'ArrowRight')) return () => table.setState({ isPreviewing: true });
  if (isKey(event, 'Escape') && selected.size > 0) return () => select(table);
  if (isPreviewing && (isKey(event, 'ArrowLeft') || isKey(event, 'Escape')))
    return () => table.setState({ isPreviewing: false });
  if (isKey(event, 'CmdOrCtrl+Z')) return undoLatest;
  if (!row || !view) return undefined;
  if (isKey(event, 'CmdOrCtrl+A')) return () => selectRows(table, view);
  if (isKey(event, 'Enter')) return () => openRow(view, row.id);
  if (isKey(event, ' ')) return () => toggle(table, row.id);
  const isDeleting = isKey(event, 'Delete') || isKey(event, 'CmdOrCtrl+Backspace');
  // Held down, it would go on to the rows that take this one's place.
  return isDeleting && !event.repeat ? () => remove(table, targetsIn(table, rows, row)) : undefined;
}
