import { type ReactElement, useMemo, useRef } from 'react';
import { VList, type VListHandle } from 'virtua';
import type { ChatRow } from '#shared/chat/view';
import type { PagedRows } from './use-paged-rows';

const ROW_HEIGHT = 48;

interface RowListProps {
  rows: PagedRows;
  className?: string;
  children(row: ChatRow, position: number): ReactElement;
}

/** A virtual list of chats, of any length. */
export function RowList({ rows, className, children }: RowListProps): ReactElement {
  const list = useRef<VListHandle>(null);
  const positions = useMemo(() => ({ length: rows.total ?? 0 }), [rows.total]);
  return (
    <VList
      ref={list}
      data={positions}
      itemSize={ROW_HEIGHT}
      className={className}
      onScroll={(offset) => rows.showFrom(list.current?.findItemIndex(offset) ?? 0)}
    >
      {(_, position) => {
        const row = rows.rowAt(position);
        return row ? children(row, position) : <div style={{ height: ROW_HEIGHT }} />;
      }}
    </VList>
  );
}
