import { z } from 'zod';
import type { Recalled } from '../chat/excerpts';
import { chatId } from '../chat/schema';
import type { MeaningState } from '../meaning';
import type { SearchHit, SearchResult } from '../search';
import { count, nothing, takes } from './call';

export const meaningCalls = {
  'meaning.state': takes(nothing).returns<MeaningState>(),
  /** Turning it on downloads the model if need be. Turning it off cancels that. */
  'meaning.choose': takes(z.object({ enabled: z.boolean() })).returns(),
  /** Starts the model, for a search that is about to be typed. */
  'meaning.warm': takes(nothing).returns(),
  /** Undefined if meaning has nothing to add to the search by words. */
  'meaning.search': takes(z.object({ query: z.string(), limit: count })).returns<SearchResult | undefined>(),
  /** The passages that bear on a question, as another chat's model may see them. `budget` is in tokens. */
  'meaning.recall': takes(z.object({ question: z.string(), budget: count, limit: count })).returns<
    Recalled[]
  >(),
  'meaning.related': takes(z.object({ id: chatId, title: z.string() })).returns<SearchHit[]>(),
};

export interface MeaningEvents {
  'meaning.changed': null;
}
