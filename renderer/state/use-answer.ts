import { isEqual, throttle } from 'es-toolkit';
import { useEffect, useState } from 'react';
import { errorMessage } from '#shared/base/errors';
import type { CallName, Events, InputOf, ResultOf } from '#shared/ipc/contract';
import { notify } from '../ui/Toasts';
import { call, on } from './api';
import { oneAtATime } from './one-at-a-time';

/** A bulk change is reported many times a second. */
const LIBRARY_REFRESH_MS = 200;

interface Outcome<Value> {
  /** Undefined until the first answer. The last one stays while the next is on its way. */
  value?: Value;
  problem?: string;
}

/** Makes a call now, and again when its input changes or one of the events comes. */
export function useOutcome<Name extends CallName>(
  name: Name,
  input: InputOf<Name>,
  ...events: (keyof Events)[]
): Outcome<ResultOf<Name>> {
  const key = JSON.stringify([input, events]);
  const [outcome, setOutcome] = useState<Outcome<ResultOf<Name>>>({});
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
