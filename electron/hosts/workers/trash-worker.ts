// Lives only while the Trash is being looked at. Reading a large one must hold up neither lists nor saves.
import type { TableFilter, TableView } from '#shared/ipc/table';
import { type Operator, piecesOf } from '#shared/search-operators';
import { tableIds, tablePage, tablePreview } from '../../search/table';
import type { ChatIndex } from '../../store/index/chat-index';
import { labelsInUse } from '../../store/index/list';
import type { Library } from '../../store/library/library';
import { TrashIndex } from '../../store/trash/trash-index';
import type { Remote } from '../../system/thread';
import { serve } from './serve';

const trash = new TrashIndex();
/** A chat's row alone answers these. */
const OF_THE_ROW: (Operator | undefined)[] = ['agent', 'project', 'tag', 'since', 'before'];

function indexFor(library: Library, { query }: TableFilter): ChatIndex {
  const hasWords = piecesOf(query).some(({ operator }) => !OF_THE_ROW.includes(operator));
  return trash.current(library, () => hasWords);
}

const functions = {
  tablePage: (library: Library, view: TableView, offset: number, limit: number) =>
    tablePage(indexFor(library, view), view, offset, limit),
  tableIds: (library: Library, view: TableView, offset: number, limit?: number) =>
    tableIds(indexFor(library, view), view, offset, limit),
  tablePreview: (library: Library, filter: TableFilter, id: string, step: number) =>
    tablePreview(
      trash.current(library, (each) => each === id),
      filter,
      id,
      step,
    ),
  labels: (library: Library) => labelsInUse(trash.current(library)),
};

export type TrashReader = Remote<typeof functions>;

serve(functions);
