import { z } from 'zod';
import type { SearchResult } from '../search';
import { count, takes } from './call';
import { chatFilter } from './library';

export const searchCalls = {
  search: takes(z.object({ query: z.string(), filter: chatFilter, limit: count })).returns<SearchResult>(),
};
