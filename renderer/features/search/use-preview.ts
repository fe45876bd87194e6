import { useState } from 'react';
import type { Preview, SearchHit } from '#shared/search';
import { call } from '../../state/api';
import { useLatest } from '../../state/use-answer';
import { type Answered, PAUSE_MS } from './use-search';

export interface Previewing {
  /** The last to arrive, which stays up until the next does. */
  shown?: Preview & { hit: SearchHit };
  /** The match that the user stepped to in the selected hit. */
  steppedTo(): Promise<Preview | undefined>;
  move(by: number): void;
}

export function usePreview(hit: SearchHit | undefined, answered: Answered | undefined): Previewing {
  const [moved, setMoved] = useState({ hit, step: 0 });
  const step = moved.hit === hit ? moved.step : 0;
  const query = answered?.correction ?? answered?.query ?? '';
  const fetchFor = ({ id, message, isByMeaning }: SearchHit): Promise<Preview> =>
    call('search.preview', { id, message, isByMeaning, query, isPartial: answered?.isPartial, step });

  const wait = step === 0 && hit === answered?.hits[0] ? PAUSE_MS : 0;
  // Each answer brings new hits, so they stand for its query.
  const shown = useLatest(async () => hit && { ...(await fetchFor(hit)), hit }, [hit, step], wait);

  return {
    shown: hit && shown,
    steppedTo: async () => (hit && step !== 0 ? fetchFor(hit) : undefined),
    move: (by) => setMoved({ hit, step: step + by }),
  };
}
