// Answers from the index alone and never waits for the lock, so nothing that writes can delay it.

import { intersection } from 'es-toolkit';
import type { ChatFilter } from '#shared/search';
import { toolFunctions } from '../../features/chat/tools/worker-functions';
import { preview } from '../../search/preview';
import { search } from '../../search/search';
import type { ChatIndex } from '../../store/index/chat-index';
import { countChats, labelsInUse, listChats } from '../../store/index/list';
import {
  idsOverCap,
  listIds,
  listPage,
  listRecent,
  summarise,
  unlisted,
} from '../../store/index/sidebar-list';
import { hasActions, latestDays } from '../../store/index/turns';
import type { Library } from '../../store/library/library';
import { locationOf } from '../../store/library/own-files';
import type { Remote } from '../../system/thread';
import { meaningFunctions } from './meaning-functions';
import { serve } from './serve';

const ofIndex =
  <Args extends unknown[], Result>(read: (index: ChatIndex, ...args: Args) => Result) =>
  ({ index }: Library, ...args: Args): Result =>
    read(index, ...args);

type Table = typeof import('../../search/table');

/** Loaded on first use, since the first list waits for this thread to start. */
const ofTable =
  <Args extends unknown[], Result>(pick: (table: Table) => (index: ChatIndex, ...args: Args) => Result) =>
  async (library: Library, ...args: Args): Promise<Result> =>
    pick(await import('../../search/table'))(library.index, ...args);

const functions = {
  ...toolFunctions,
  ...meaningFunctions((): void => void main.meaningChanged()),
  locationOf,
  list: ({ index }: Library, filter: ChatFilter, offset: number, limit: number) => ({
    rows: listChats(index, filter, offset, limit),
    total: countChats(index, filter),
  }),
  listPage: ofIndex(listPage),
  listRecent: ofIndex(listRecent),
  unlisted: ofIndex(unlisted),
  listIds: ofIndex(listIds),
  summarise: ofIndex(summarise),
  overCap: ofIndex(idsOverCap),
  async countPrivate(library: Library, ids?: string[]): Promise<number> {
    const all = (await import('../../store/privacy/privacy')).privateIds(library);
    return (ids ? intersection(all, ids) : all).length;
  },
  async erasedAmong(library: Library, ids: string[]): Promise<string[]> {
    const { isErased } = await import('../../store/library/deleted');
    return ids.filter((id) => isErased(library, id));
  },
  tablePage: ofTable(({ tablePage }) => tablePage),
  tableIds: ofTable(({ tableIds }) => tableIds),
  tablePreview: ofTable(({ tablePreview }) => tablePreview),
  tableMonths: ofTable(({ tableMonths }) => tableMonths),
  tableUntidy: ofTable(({ tableUntidy }) => tableUntidy),
  labels: ofIndex(labelsInUse),
  hasActions: ofIndex(hasActions),
  activity: ofIndex(latestDays),
  actionsAt: async (library: Library, id: string, message: string, at: number) =>
    (await import('../../features/capture/session-work')).actionsAt(library, id, message, at),
  filesChanged: async (library: Library, id: string, path?: string) =>
    (await import('../../features/capture/session-work')).filesChanged(library, id, path),
  search: ofIndex(search),
  preview: ofIndex(preview),
  view: ({ index }: Library, id: string) => index.view(id),
  messages: ({ index }: Library, id: string, start: number, end: number) => index.messages(id, start, end),
  unreadable: ({ index }: Library) => index.unreadableFiles(),
};

export type Reader = Remote<typeof functions>;

const main = serve<{ meaningChanged(): void }>(functions);
