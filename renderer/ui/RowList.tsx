import { clsx } from 'clsx';
import { type ReactElement, type Ref, useImperativeHandle, useMemo, useRef } from 'react';
import { VList, type VListHandle } from 'virtua';
import type { ChatRow } from '#shared/chat-view';

interface RowListProps<Row> {
  ref?: Ref<VListHandle | null>;
  rows: PagedRows<Row>;
  rowHeight: number;
  className?: string;
  /** Positions that are drawn even when out of sight. */
  keepMounted?: number[];
  onFirstVisible?(position: number): void;
  children(row: Row, position: number): ReactElement;
}

/** A virtual list of chats, of any length. */
export function RowList<Row>(props: RowListProps<Row>): ReactElement {
  const { ref, rows, rowHeight, onFirstVisible, className, children, ...listProps } = props;
  const list = useRef<VListHandle>(null);
  const positions = useMemo(() => ({ length: rows.total ?? 0 }), [rows.total]);
  useImperativeHandle<VListHandle | null, VListHandle | null>(ref, () => list.current);

  function onScroll(offset: number): void {
    const position = list.current?.findItemIndex(offset) ?? 0;
    rows.showFrom(position);
    onFirstVisible?.(position);
  }

  return (
    <VList
      ref={list}
      data={positions}
      itemSize={rowHeight}
      onScroll={onScroll}
      className={clsx('takes-clicks', className)}
      {...listProps}
    >
      {(_, position) => {
        const row = rows.rowAt(position);
        return row ? children(row, position) : <div style={{ height: rowHeight }} />;
      }}
    </VList>
  );
}

export interface PagedRows<Row = ChatRow> {
  /** Undefined until the first answer. */
  total?: number;
  rowAt(position: number): Row | undefined;
  /** Undefined unless it is among the rows held. */
  positionOf(id?: string): number | undefined;
  /** Says where the user has scrolled to. */
  showFrom(position: number): void;
}

export const rowWith = <Row,>(rows: PagedRows<Row>, id: string): Row | undefined =>
  rows.rowAt(rows.positionOf(id) ?? -1);
