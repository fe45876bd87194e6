import { isEqual, throttle } from 'es-toolkit';
import { useEffect, useState } from 'react';
import { oneAtATime } from '#shared/base/async';
import { errorMessage } from '#shared/base/errors';
import type { CallName, Events, InputOf, ResultOf } from '#shared/ipc/contract';
import type { Page } from '#shared/ipc/library';
import type { PagedRows } from '../ui/RowList';
import { notify } from '../ui/Toasts';
import { call, on } from './api';
import { useUnderWay } from './under-way';

/** A bulk change is reported many times a second. */
const LIBRARY_REFRESH_MS = 200;

interface CallState<Value> {
  /** Undefined until the first answer. The last one stays while the next is on its way. */
  value?: Value;
  problem?: string;
}

/** Makes a call now, and again when its input changes or one of the events comes. */
export function useOutcome<Name extends CallName>(
  name: Name,
  input: InputOf<Name>,
  ...events: (keyof Events)[]
): CallState<ResultOf<Name>> {
  const key = JSON.stringify([input, events]);
  const [outcome, setOutcome] = useState<CallState<ResultOf<Name>>>({});
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the input and the events.
  useEffect(() => {
    let isCurrent = true;
    const ask = oneAtATime(async () => {
      const next = await call(name, ...([input] as never)).then(
        (value) => ({ value }),
        (error) => ({ problem: errorMessage(error) }),
      );
      if (isCurrent) setOutcome((last) => (isEqual(last, next) ? last : next));
    });
    void ask();
    const askSoon = throttle(ask, LIBRARY_REFRESH_MS);
    const stops = events.map((event) => on(event, event === 'library.changed' ? askSoon : ask));
    return () => {
      isCurrent = false;
      askSoon.cancel();
      for (const stop of stops) stop();
    };
  }, [name, key]);
  return outcome;
}

/** The same, for a view with no place to show a failure. */
export function useAnswer<Name extends CallName>(
  name: Name,
  input: InputOf<Name>,
  ...events: (keyof Events)[]
): ResultOf<Name> | undefined {
  const { value, problem } = useOutcome(name, input, ...events);
  useEffect(() => {
    if (problem) notify(problem, { isError: true });
  }, [problem]);
  return value;
}

/** What `load` last gave. It runs again when the inputs change, and an answer for earlier ones is dropped. */
export function useLatest<Value>(
  load: (outdated: AbortSignal) => Promise<Value>,
  inputs: unknown[],
  waitMs = 0,
): Value | undefined {
  const [value, setValue] = useState<Value>();
  useEffect(() => {
    const outdated = new AbortController();
    const run = (): void =>
      void load(outdated.signal).then((next) => outdated.signal.aborted || setValue(next));
    const timer = waitMs > 0 ? setTimeout(run, waitMs) : void run();
    return () => {
      outdated.abort();
      clearTimeout(timer);
    };
    // biome-ignore lint/correctness/useExhaustiveDependencies: the caller names what the answer depends on.
  }, inputs);
  return value;
}

const SETTLE_MS = 250;

/** A text that is being typed, as it was at the last pause. */
export const useSettled = (text: string): string => useLatest(async () => text, [text], SETTLE_MS) ?? text;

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
    const stops = [on('library.changed', refresh), useUnderWay.subscribe(refresh)];
    return () => {
      isCurrent = false;
      for (const stop of stops) stop();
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
