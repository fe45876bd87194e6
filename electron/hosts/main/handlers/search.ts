import type { Handlers } from '#shared/ipc/call';
import type { searchCalls } from '#shared/ipc/search';
import type { Services } from '../services/services';

export function searchHandlers({ library }: Services): Handlers<typeof searchCalls> {
  return {
    search: ({ query, filter, limit, order }) => library.reader.search(query, filter, limit, order),
    'search.preview': (request) => library.reader.preview(request),
  };
}
