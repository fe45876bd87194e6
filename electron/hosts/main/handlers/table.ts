import type { Handlers } from '#shared/ipc/call';
import type { tableCalls } from '#shared/ipc/table';
import type { TrashReader } from '../../workers/trash-worker';
import type { Services } from '../services/services';

/** Long enough that a pause does not cost another reading of the Trash. */
const TRASH_KEPT_MS = 300_000;

export function tableHandlers({ library }: Services): Handlers<typeof tableCalls> {
  const { reader } = library;
  const trash = library.thread<TrashReader>('trash', { idleMs: TRASH_KEPT_MS }).call;
  const readers = { library: reader, trash };
  return {
    'table.page': ({ view, offset, limit }) => readers[view.place].tablePage(view, offset, limit),
    'table.ids': ({ view, offset, limit }) => readers[view.place].tableIds(view, offset, limit),
    'table.preview': ({ filter, id, step }) => readers[filter.place].tablePreview(filter, id, step),
    'table.labels': ({ place }) => readers[place].labels(),
    'table.months': (filter) => reader.tableMonths(filter),
    'table.untidy': ({ query }) => reader.tableUntidy(query),
  };
}
