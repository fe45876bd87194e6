// What clicks and keys do in the list of chats.

import { clamp } from 'es-toolkit';
import type { KeyboardEvent, MouseEvent } from 'react';
import type { ListedChat } from '#shared/ipc/organise';
import { groupOf, setFolded } from '../../state/folds';
import {
  clearSelection,
  deleteChats,
  type ListPosition,
  selectRange,
  toggleSelected,
  useList,
} from '../../state/list-state';
import { openChat, openChatNow } from '../../state/open-chat';
import { undoLatest } from '../../state/undo';
import { isKey, stepThroughList } from '../../ui/keys';
import type { PagedRows } from '../../ui/RowList';

type Rows = PagedRows<ListedChat>;

export function positionOf(rows: Rows, { id, position }: ListPosition): number {
  return clamp(rows.positionOf(id) ?? position, 0, Math.max(0, (rows.total ?? 0) - 1));
}

function moveCursor(rows: Rows, position: number, { extending = false } = {}): void {
  const { anchor, cursor: previous } = useList.getState();
  const cursor = { position, id: rows.rowAt(position)?.id };
  const start = extending ? (anchor ?? previous) : cursor;
  useList.setState({ cursor, anchor: start, hasFocus: true });
  if (!extending) return;
  const from = positionOf(rows, start);
  void selectRange(Math.min(from, position), Math.abs(position - from) + 1);
}

export function onRowClick(event: MouseEvent, rows: Rows, { id }: ListedChat, position: number): void {
  const { selected, anchor } = useList.getState();
  const openAt = rows.positionOf(openChatNow().view?.head.id);
  if (event.shiftKey && selected.size === 0)
    useList.setState({ anchor: openAt === undefined ? (anchor ?? { position }) : { position: openAt } });
  moveCursor(rows, position, { extending: event.shiftKey });
  if (event.shiftKey) return;
  // Enter on a button is a click too, with a count of none.
  const isByMouse = event.detail > 0;
  if (event.ctrlKey || event.metaKey || (selected.size > 0 && isByMouse)) toggleSelected(id);
  else {
    clearSelection();
    useList.setState({ hasFocus: false });
    void openChat({ chat: id });
  }
}

export function onRowKey(event: KeyboardEvent, rows: Rows, row: ListedChat, position: number): void {
  const action = actionFor(event, rows, row, position);
  if (!action) return;
  event.preventDefault();
  // F2 and Esc mean something else to the open chat.
  event.stopPropagation();
  action();
}

function actionFor(
  event: KeyboardEvent,
  rows: Rows,
  row: ListedChat,
  position: number,
): (() => unknown) | undefined {
  const { selected, hasFocus, cursor } = useList.getState();
  // Keys can come faster than rows are drawn, so the focused row may be behind the cursor.
  const from = hasFocus ? positionOf(rows, cursor) : position;
  const staying = (action: () => unknown) => (): unknown => {
    moveCursor(rows, position);
    return action();
  };

  const step = stepThroughList(event);
  if (step) {
    return () => {
      if (!hasFocus || selected.size === 0) moveCursor(rows, from);
      moveCursor(rows, positionOf(rows, { position: from + step }), { extending: event.shiftKey });
    };
  }
  if (isKey(event, 'ArrowLeft')) return staying(() => setFolded(groupOf(row), true));
  if (isKey(event, ' ')) return staying(() => toggleSelected(row.id));
  if (isKey(event, 'CmdOrCtrl+A')) return () => selectRange(0);
  if (isKey(event, 'CmdOrCtrl+Z')) return undoLatest;
  if (isKey(event, 'Escape') && selected.size > 0) return clearSelection;
  if (isKey(event, 'F2')) return staying(() => useList.setState({ renaming: row.id }));
  if (isKey(event, 'Delete') || isKey(event, 'CmdOrCtrl+Backspace')) {
    const ids = selected.size > 0 ? [...selected] : [row.id];
    return staying(() => deleteChats(ids.map((id) => (id === row.id ? row : { id }))));
  }
  return undefined;
}
