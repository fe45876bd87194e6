import { isEqual } from 'es-toolkit';
import { useEffect, useState } from 'react';
import type { CallName, InputOf, ResultOf } from '#shared/ipc/contract';
import { errorMessage } from '#shared/text';
import { call, on } from '../api';

interface Fresh<Value> {
  value?: Value;
  problem?: string;
}

/** A call's answer, asked again whenever the library changes. */
export function useFresh<Name extends CallName>(name: Name, input: InputOf<Name>): Fresh<ResultOf<Name>> {
  const key = JSON.stringify([input]);
  const [answer, setAnswer] = useState<Fresh<ResultOf<Name>>>({});
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the input.
  useEffect(() => {
    let latest = 0;
    async function ask(): Promise<void> {
      const asking = ++latest;
      const next = await call(name, ...([input] as never)).then(
        (value) => ({ value }),
        (error) => ({ problem: errorMessage(error) }),
      );
      if (asking === latest) setAnswer((last) => (isEqual(last, next) ? last : next));
    }
    void ask();
    const stop = on('library.changed', ask);
    return () => {
      latest++;
      stop();
    };
  }, [name, key]);
  return answer;
}
