import { type ReactElement, useEffect, useRef, useState } from 'react';
import type { VListHandle } from 'virtua';
import type { ListedChat } from '#shared/ipc/organise';
import { useList } from '../../state/list-state';
import { dayGroup } from '../../ui/dates';
import type { PagedRows } from '../../ui/RowList';
import { RowList } from '../../ui/RowList';
import { ChatListItem } from './ChatListItem';
import { onRowClick, onRowKey, positionOf } from './list-input';

const ROW_HEIGHT = 34;

const groupOf = (row: ListedChat): string => (row.pinned ? 'Pinned' : dayGroup(row.updated));

export function ChatList({ rows }: { rows: PagedRows<ListedChat> }): ReactElement {
  const list = useRef<VListHandle>(null);
  const [firstVisible, setFirstVisible] = useState(0);
  const { cursor, hasFocus, view } = useList();
  const cursorAt = positionOf(rows, cursor);
  // The list is one stop for Tab, so that row must exist wherever the list is scrolled to.
  const tabStop = rows.rowAt(cursorAt) ? cursorAt : positionOf(rows, { position: firstVisible });

  // biome-ignore lint/correctness/useExhaustiveDependencies: only the user's moves scroll, not a reordering.
  useEffect(() => {
    if (hasFocus) list.current?.scrollToIndex(cursorAt, { align: 'nearest' });
  }, [cursor]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each view starts at its top.
  useEffect(() => void list.current?.scrollTo(0), [view]);
  useEffect(releaseFocusOnLeaving, []);

  return (
    <RowList
      ref={list}
      rows={rows}
      rowHeight={ROW_HEIGHT}
      keepMounted={rows.total ? [tabStop] : []}
      onFirstVisible={setFirstVisible}
    >
      {(row, position) => {
        const previous = rows.rowAt(position - 1);
        const startsGroup = position === 0 || (previous && groupOf(previous) !== groupOf(row));
        return (
          <div key={row.id} className="px-2.5">
            {startsGroup && (
              <h2 className="px-2.5 pt-3.5 pb-1 text-xs font-semibold text-muted">{groupOf(row)}</h2>
            )}
            <ChatListItem
              row={row}
              isTabStop={position === tabStop}
              takesFocus={hasFocus && position === cursorAt}
              onClick={(event) => onRowClick(event, rows, row, position)}
              onKeyDown={(event) => onRowKey(event, rows, row, position)}
            />
          </div>
        );
      }}
    </RowList>
  );
}

/** A row's own blur will not do: it also blurs by being deleted or scrolled away, when the next should take over. */
function releaseFocusOnLeaving(): () => void {
  const listening = new AbortController();
  const release = ({ type, target }: Event): void => {
    const isCursor = type === 'focusin' && (target as Element).closest('[data-takes-focus]');
    if (!isCursor && useList.getState().hasFocus) useList.setState({ hasFocus: false });
  };
  for (const type of ['focusin', 'pointerdown'])
    document.addEventListener(type, release, { signal: listening.signal });
  return () => listening.abort();
}
