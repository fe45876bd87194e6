import { throttle } from 'es-toolkit';
import { useEffect, useState } from 'react';
import { on } from '../api';

/** A bulk change is reported many times a second. */
const REFRESH_MS = 300;

/** Asks now, and again when the library changes. `ask` must keep its identity between renders. */
export function useLibraryAnswer<Answer>(ask: () => Promise<Answer>): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  useEffect(() => {
    const refresh = (): void => void ask().then(setAnswer);
    const refreshSoon = throttle(refresh, REFRESH_MS);
    const stopListening = on('library.changed', refreshSoon);
    refresh();
    return () => {
      stopListening();
      refreshSoon.cancel();
    };
  }, [ask]);
  return answer;
}
