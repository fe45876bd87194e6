// Every row asks these on every change, so in a long chat they must not search.
import type { Exchange } from '#shared/context/build-context';

const positions = new WeakMap<object, Map<string, number>>();

/** -1 for a message that is not there. */
export function positionIn(entries: { id: string }[], id: string): number {
  let known = positions.get(entries);
  if (!known) {
    known = new Map();
    for (const [position, entry] of entries.entries()) known.set(entry.id, position);
    positions.set(entries, known);
  }
  return known.get(id) ?? -1;
}

/** The last exchange that starts at or before a position. */
export function exchangeAt(exchanges: Exchange[], position: number): Exchange | undefined {
  let [low, high] = [0, exchanges.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((exchanges[middle]?.start ?? 0) <= position) low = middle + 1;
    else high = middle;
  }
  return exchanges[low - 1];
}

/** Where the exchange that holds a message begins. */
export function exchangeStart(entries: { id: string; role: string }[], id: string): number {
  let start = positionIn(entries, id);
  while (start > 0 && entries[start]?.role !== 'user') start--;
  return start;
}
