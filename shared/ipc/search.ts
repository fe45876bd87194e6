import { z } from 'zod';
import type { Preview, SearchResult } from '../search';
import { count, takes } from './call';
import { chatFilter } from './library';

const filter = chatFilter.extend({ notes: z.enum(['only', 'none']).optional() });

export const searchCalls = {
  search: takes(
    z.object({ query: z.string(), filter, limit: count, order: z.enum(['best', 'newest']).optional() }),
  ).returns<SearchResult>(),
  'search.preview': takes(
    z.object({
      id: z.string(),
      message: z.string().nullable(),
      query: z.string(),
      isPartial: z.boolean().optional(),
      step: z.int(),
    }),
  ).returns<Preview>(),
};
