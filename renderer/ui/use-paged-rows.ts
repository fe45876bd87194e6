import { useEffect, useState } from 'react';
import type { ChatRow } from '#shared/chat/view';
import type { Page } from '#shared/ipc/library';
import { on } from '../api';
import { oneAtATime } from './one-at-a-time';

const STEP = 50;

export interface PagedRows<Row = ChatRow> {
  /** Undefined until the first answer. */
  total?: number;
  rowAt(position: number): Row | undefined;
  /** Undefined unless it is among the rows held. */
  positionOf(id?: string): number | undefined;
  /** Says where the user has scrolled to. */
  showFrom(position: number): void;
}

/** Holds only the rows around the visible ones, and fetches them again when the library changes. */
export function usePagedRows<Loaded extends Page>(
  load: (offset: number, limit: number) => Promise<Loaded>,
): PagedRows<Loaded['rows'][number]> & { page?: Loaded } {
  const [wanted, setWanted] = useState(0);
  const [loaded, setLoaded] = useState<Loaded & { offset: number }>();

  useEffect(() => {
    let isCurrent = true;
    const refresh = oneAtATime(async () => {
      const page = await load(wanted, STEP * 4);
      if (isCurrent) setLoaded({ ...page, offset: wanted });
    });
    void refresh();
    const stopListening = on('library.changed', refresh);
    return () => {
      isCurrent = false;
      stopListening();
    };
  }, [load, wanted]);

  return {
    page: loaded,
    total: loaded?.total,
    rowAt: (position) => loaded?.rows[position - loaded.offset],
    positionOf(id) {
      const place = loaded?.rows.findIndex((row) => row.id === id) ?? -1;
      return loaded && place >= 0 ? loaded.offset + place : undefined;
    },
    showFrom: (position) => setWanted(Math.max(0, Math.floor(position / STEP) - 1) * STEP),
  };
}
