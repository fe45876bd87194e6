import { shell, type WebContents } from 'electron';
import type { Handlers } from '#shared/ipc/call';
import type { libraryCalls } from '#shared/ipc/library';
import { forkChat } from '../../../features/chat/fork';
import { systemFetch } from '../services/providers';
import type { Services } from '../services/services';

const downloads = (): Promise<typeof import('../../../features/chat/downloads')> =>
  import('../../../features/chat/downloads');

export function libraryHandlers({ library, news, settings, turns }: Services): Handlers<typeof libraryCalls> {
  const { reader, writer, store } = library;

  function restore(ids: string[]): Promise<void> {
    if (settings.current.maxChats) news.change({ spared: [...new Set([...news.spared, ...ids])] });
    return writer.restoreChats(ids);
  }

  return {
    'library.status': () => library.status,
    'library.list': ({ filter, offset, limit }) => reader.list(filter, offset, limit),
    'library.labels': () => reader.labels(),
    'library.unreadable': () => reader.unreadable(),
    async 'library.revealUnreadable'({ path }) {
      const isListed = (await reader.unreadable()).some((file) => file.path === path);
      if (isListed) shell.showItemInFolder(await reader.locationOf(path));
    },
    'library.discardUnreadable': ({ path }) => writer.discardUnreadable(path),
    'chat.view': ({ id }) => store.view(id),
    'chat.messages': ({ id, start, end }) => store.messages(id, start, end),
    'chat.edit': ({ id, edit }) => store.edit(id, [edit]),
    async 'trash.add'({ ids }) {
      // Stopped first, so that Undo brings back the partial reply too.
      await Promise.all(ids.map((id) => turns.stop(id)));
      return writer.deleteChats(ids);
    },
    'trash.restore': ({ ids }) => restore(ids),
    'trash.erase': ({ ids }) => writer.eraseChats(ids),
    'trash.empty': () => writer.emptyTrash(),

    search: ({ query, filter, limit, order }) => library.reader.search(query, filter, limit, order),
    'search.preview': (request) => library.reader.preview(request),
    'chat.fork': async ({ id, message }) => ({ chat: await forkChat(library.store, id, message) }),
    'image.fetch': async ({ url }) => (await downloads()).fetchImage(url, systemFetch),
    'address.fetch': async ({ url }) => (await downloads()).fetchFile(url, systemFetch),
    'preview.open': async ({ html }, page) =>
      (await import('../desktop/preview')).previewAddress(html, page as WebContents),
  };
}
