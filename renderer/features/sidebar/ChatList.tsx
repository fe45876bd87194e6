import { clsx } from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type MouseEvent, type ReactElement, useEffect, useRef, useState } from 'react';
import type { VListHandle } from 'virtua';
import type { ListedChat, Listing } from '#shared/ipc/organise';
import { groupOf, isAbove, nameOfGroup, setFolded } from '../../state/folds';
import { useList } from '../../state/list-state';
import { ContextMenu } from '../../ui/Menu';
import type { PagedRows } from '../../ui/RowList';
import { RowList, rowWith } from '../../ui/RowList';
import { ChatListItem, RowActions } from './ChatListItem';
import { onRowClick, onRowKey, positionOf } from './list-input';

const ROW_HEIGHT = 34;

export function ChatList({
  rows,
  closed = [],
}: {
  rows: PagedRows<ListedChat>;
  closed?: Listing['closed'];
}): ReactElement {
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

  /** The folded groups that lie between two rows. At an end of the list there is only one. */
  const foldedBetween = (position: number, above?: ListedChat, below?: ListedChat): ReactElement[] =>
    closed
      .filter((fold) => !(above && isAbove(fold, above)) && (!below || isAbove(fold, below)))
      .map(({ group, chats }) => (
        <GroupHeading key={group} group={group} position={position} hidden={chats} />
      ));

  if (rows.total === 0) return <div className="h-full overflow-y-auto px-2.5">{foldedBetween(0)}</div>;
  const listed = (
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
            {(position === 0 || previous) && foldedBetween(position, previous, row)}
            {startsGroup && <GroupHeading group={groupOf(row)} position={position} />}
            <ChatListItem
              row={row}
              isTabStop={position === tabStop}
              takesFocus={hasFocus && position === cursorAt}
              onClick={(event) => onRowClick(event, rows, row, position)}
              onKeyDown={(event) => onRowKey(event, rows, row, position)}
            />
            {position + 1 === rows.total && foldedBetween(position + 1, row)}
          </div>
        );
      }}
    </RowList>
  );
  return (
    <ContextMenu list={<div className="h-full">{listed}</div>}>
      {(id) => {
        const row = rowWith(rows, id);
        return row && <RowActions row={row} />;
      }}
    </ContextMenu>
  );
}

interface GroupHeadingProps {
  group: string;
  /** Where its chats start, or would. */
  position: number;
  /** How many chats it hides, if it is folded. */
  hidden?: number;
}

/** An open one is no stop for Tab: the left arrow folds it from any of its rows. */
function GroupHeading({ group, position, hidden }: GroupHeadingProps): ReactElement {
  function toggle({ detail }: MouseEvent): void {
    setFolded(group, !hidden);
    // This button is about to go, so the keyboard moves to the list.
    if (detail === 0) useList.setState({ cursor: { position }, hasFocus: true });
  }
  return (
    <h2 className="pt-2.5 text-xs font-semibold text-muted">
      <button
        type="button"
        aria-expanded={!hidden}
        tabIndex={hidden ? 0 : -1}
        className="group flex h-6 w-full items-center gap-1 rounded-md px-2.5 hover:text-text"
        onClick={toggle}
      >
        {nameOfGroup(group)}
        <ChevronRight size={12} className={clsx(!hidden && 'rotate-90 opacity-0 group-hover:opacity-100')} />
        {hidden && <span className="ml-auto text-[11px] font-normal"> {hidden.toLocaleString('en')}</span>}
      </button>
    </h2>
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
