import { Toolbar } from '@base-ui/react/toolbar';
import { clsx } from 'clsx';
import { sum } from 'es-toolkit';
import type { ReactElement } from 'react';
import { useStore } from 'zustand';
import { plural } from '#shared/base/text';
import { agentLabel } from '#shared/chat/agents';
import { queryOf } from '#shared/search-operators';
import { listedViewOf, setChips, type Table } from '../../state/table';
import { useUnderWay } from '../../state/under-way';
import { useAnswer, useSettled } from '../../state/use-answer';
import { monthName } from '../../ui/dates';
import { type Bar, barsOf, bySource } from './months';

/** For the sources with the most chats. The rest share the last. */
const COLOURS = [
  'bg-accent',
  'bg-[light-dark(#c9772a,#e3a563)]',
  'bg-[light-dark(#5273c9,#8aa5ee)]',
  'bg-[light-dark(#a65a9e,#d594cd)]',
  'bg-[light-dark(#a3a39d,#6c6e72)]',
];
const NAMED = COLOURS.length - 1;
const shortMonth = new Intl.DateTimeFormat(undefined, { month: 'short' });
const noonOf = (day: string): string => `${day}T12:00`;

/** Chats by month and source. It leaves out the filters that it sets, so that the other choices stay in view. */
export function ActivityChart({ table }: { table: Table }): ReactElement {
  const { text, chips, only } = useStore(table);
  const { since, before, agent, ...others } = chips;
  const isChanging = useUnderWay((all) => all.length > 0);
  const without = isChanging ? listedViewOf(table.getState()).without : undefined;
  const counts =
    useAnswer(
      'table.months',
      { query: queryOf(others, useSettled(text)), only, without },
      'library.changed',
    ) ?? [];
  const bars = barsOf(counts);
  const sources = [...bySource(counts)].sort((a, b) => b[1] - a[1]).map(([name]) => name);
  const named = sources.slice(0, NAMED);
  const tallest = Math.max(1, ...bars.map(({ chats }) => chats));
  const chosen = bars.find((bar) => bar.chips.since === since && bar.chips.before === before);

  return (
    // It keeps its height when empty, so that the table stays in place as the user types.
    <section
      aria-label="Activity by month"
      className="flex h-23 shrink-0 gap-5 border-b px-4.5 pt-2.5 pb-1 short:hidden"
    >
      <Toolbar.Root aria-label="Months" className="flex min-w-0 flex-1 gap-px">
        {bars.map((bar) => {
          const parts = named.map((name) => bar.bySource.get(name) ?? 0);
          return (
            <Toolbar.Button
              key={bar.day}
              aria-label={describe(bar)}
              aria-pressed={bar === chosen}
              title={[
                describe(bar),
                ...[...bar.bySource].map(([name, chats]) => `${agentLabel(name)}: ${chats}`),
              ].join('\n')}
              className="group flex min-w-0 flex-1 flex-col rounded-sm"
              onClick={() => setChips(table, bar === chosen ? { since: '', before: '' } : bar.chips)}
            >
              <span className="flex w-full flex-1 items-end justify-center rounded-t-sm border-b group-hover:bg-hover">
                <span
                  className={clsx(
                    'flex w-4/5 max-w-10 flex-col-reverse overflow-hidden rounded-t-xs',
                    bar.chats > 0 && 'min-h-0.5',
                    chosen && bar !== chosen && 'opacity-30',
                  )}
                  style={{ height: `${(100 * bar.chats) / tallest}%` }}
                >
                  {[...parts, bar.chats - sum(parts)].map((chats, rank) => (
                    <span
                      key={COLOURS[rank]}
                      className={clsx(COLOURS[rank], agent && agent !== named[rank] && 'opacity-25')}
                      style={{ flexGrow: chats }}
                    />
                  ))}
                </span>
              </span>
              {/* Drawn by the style, since it is no part of the button's name. */}
              <span
                data-tick={tickOf(bar, bars.length)}
                className="flex h-4 w-full justify-center text-[11px]/4 text-muted before:content-[attr(data-tick)]"
              />
            </Toolbar.Button>
          );
        })}
      </Toolbar.Root>
      <div className="flex w-24 shrink-0 flex-col text-[11px]/3.5 text-muted">
        {named.map((name, rank) => (
          <button
            key={name}
            type="button"
            aria-pressed={agent === name}
            className="flex items-center gap-1.5 rounded-sm hover:text-text aria-pressed:font-semibold aria-pressed:text-text"
            onClick={() => setChips(table, { agent: agent === name ? '' : name })}
          >
            <span className={`size-2 shrink-0 rounded-xs ${COLOURS[rank]}`} />
            <span className="truncate">{agentLabel(name)}</span>
          </button>
        ))}
        {sources.length > NAMED && (
          <p className="flex items-center gap-1.5">
            <span className={`size-2 rounded-xs ${COLOURS[NAMED]}`} />
            Others
          </p>
        )}
      </div>
    </section>
  );
}

function describe({ day, chips, chats }: Bar): string {
  const beyond = (chips.since ? '' : ' and earlier') + (chips.before ? '' : ' and later');
  return `${monthName(noonOf(day))}${beyond}: ${plural(chats, 'chat')}`;
}

/** The year under each January, and as many months' names as have room. */
function tickOf({ day }: Bar, bars: number): string {
  const date = new Date(noonOf(day));
  if (date.getMonth() === 0) return day.slice(0, 4);
  return date.getMonth() % (bars > 30 ? 6 : bars > 14 ? 3 : 1) === 0 ? shortMonth.format(date) : '';
}
