// Answers from the index alone and never waits for the lock, so nothing that writes can delay it.

import { intersection } from 'es-toolkit';
import type { ListView } from '#shared/ipc/organise';
import type { ChatFilter, PreviewRequest, SearchFilter, SearchOrder } from '#shared/search';
import { toolFunctions } from '../../features/chat/tools/worker-functions';
import { preview } from '../../search/preview';
import { search } from '../../search/search';
import { countChats, labelsInUse, listChats } from '../../store/index/list';
import { idsOverCap, listIds, listPage, summarise, unlisted } from '../../store/index/sidebar-list';
import type { Library } from '../../store/library/library';
import { locationOf } from '../../store/library/own-files';
import type { Remote } from '../../system/thread';
import { serve } from './serve';

const functions = {
  ...toolFunctions,
  locationOf,
  list: ({ index }: Library, filter: ChatFilter, offset: number, limit: number) => ({
    rows: listChats(index, filter, offset, limit),
    total: countChats(index, filter),
  }),
  listPage: ({ index }: Library, view: ListView, offset: number, limit: number) =>
    listPage(index, view, offset, limit),
  unlisted: ({ index }: Library, view: ListView, ids: string[]) => unlisted(index, view, ids),
  listIds: ({ index }: Library, view: ListView, offset: number, limit?: number) =>
    listIds(index, view, offset, limit),
  summarise: ({ index }: Library, ids: string[]) => summarise(index, ids),
  overCap: ({ index }: Library, cap: number, spared: string[]) => idsOverCap(index, cap, spared),
  async countPrivate(library: Library, ids?: string[]): Promise<number> {
    const all = (await import('../../store/privacy/privacy')).privateIds(library);
    return (ids ? intersection(all, ids) : all).length;
  },
  labels: ({ index }: Library) => labelsInUse(index),
  search: ({ index }: Library, query: string, filter: SearchFilter, limit: number, order?: SearchOrder) =>
    search(index, query, filter, limit, order),
  preview: ({ index }: Library, request: PreviewRequest) => preview(index, request),
  view: ({ index }: Library, id: string) => index.view(id),
  messages: ({ index }: Library, id: string, start: number, end: number) => index.messages(id, start, end),
  unreadable: ({ index }: Library) => index.unreadableFiles(),
};

export type Reader = Remote<typeof functions>;

serve(functions);
