import { clamp, sumBy } from 'es-toolkit';
import type { MonthCount } from '#shared/ipc/table';
import type { Operators } from '#shared/search-operators';

const MOST_MONTHS = 60;
/** A lone month is drawn among the year before it. */
const FEWEST_MONTHS = 12;

export interface Bar {
  /** Its month's first day. */
  day: string;
  /** The chips that find its chats. The bars at the ends are open, if they stand for months beyond them too. */
  chips: Pick<Operators, 'since' | 'before'>;
  chats: number;
  bySource: Map<string, number>;
}

const numberOf = (month: string): number => Number(month.slice(0, 4)) * 12 + Number(month.slice(5)) - 1;
const firstDay = (month: number): string =>
  new Date(Date.UTC(Math.floor(month / 12), month % 12)).toJSON().slice(0, 10);

/** A bar for each month, empty ones too. One chat with a wrong date must not squeeze all the others. */
export function barsOf(counts: MonthCount[], now = new Date()): Bar[] {
  if (counts.length === 0) return [];
  const months = counts.map(({ month }) => numberOf(month));
  const [earliest, latest] = [Math.min(...months), Math.max(...months)];
  const last = Math.min(latest, now.getFullYear() * 12 + now.getMonth());
  const first = Math.max(Math.min(earliest, last - FEWEST_MONTHS + 1), last - MOST_MONTHS + 1);
  const byBar = Map.groupBy(counts, ({ month }) => clamp(numberOf(month), first, last));
  return Array.from({ length: last - first + 1 }, (_, at) => {
    const month = first + at;
    const own = byBar.get(month) ?? [];
    return {
      day: firstDay(month),
      chips: {
        since: month === first && earliest < first ? undefined : firstDay(month),
        before: month === last && latest > last ? undefined : firstDay(month + 1),
      },
      chats: sumBy(own, ({ chats }) => chats),
      bySource: bySource(own),
    };
  });
}

export function bySource(counts: MonthCount[]): Map<string, number> {
  const groups = Map.groupBy(counts, ({ agent }) => agent);
  return new Map([...groups].map(([agent, own]) => [agent, sumBy(own, ({ chats }) => chats)]));
}
