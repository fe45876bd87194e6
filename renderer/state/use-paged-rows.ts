import { useEffect, useState } from 'react';
import type { Page } from '#shared/ipc/library';
import type { PagedRows } from '../ui/RowList';
import { on } from './api';
import { oneAtATime } from './one-at-a-time';

const STEP = 50;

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
