import type { Handlers } from '#shared/ipc/call';
import type { TableFilter, tableCalls } from '#shared/ipc/table';
import type { Marked } from '../../../search/table';
import type { TrashReader } from '../../workers/trash-worker';
import type { Services } from '../services/services';

/** Long enough that a pause does not cost another reading of the Trash. */
const TRASH_KEPT_MS = 300_000;

export function tableHandlers({ library }: Services): Handlers<typeof tableCalls> {
  const { reader, writer } = library;
  const trash = library.thread<TrashReader>('trash', { idleMs: TRASH_KEPT_MS }).call;
  const readers = { library: reader, trash };
  const marked = async <Filter extends Pick<TableFilter, 'only'>>(filter: Filter): Promise<Marked<Filter>> =>
    filter.only === 'private' ? { ...filter, privateIds: await writer.privateIds() } : filter;
  return {
    'table.page': async ({ view, offset, limit }) =>
      readers[view.place].tablePage(await marked(view), offset, limit),
    'table.ids': async ({ view, offset, limit }) =>
      readers[view.place].tableIds(await marked(view), offset, limit),
    'table.preview': ({ filter, id, step }) => readers[filter.place].tablePreview(filter, id, step),
    'table.labels': ({ place }) => readers[place].labels(),
    'table.months': async (filter) => reader.tableMonths(await marked(filter)),
    'table.untidy': ({ query }) => reader.tableUntidy(query),
  };
}
