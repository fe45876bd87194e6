import { join } from 'node:path';
import { shell } from 'electron';
import type { Handlers } from '#shared/ipc/call';
import type { libraryCalls } from '#shared/ipc/library';
import type { Services } from '../services';

export function libraryHandlers({ library, news, settings, turns }: Services): Handlers<typeof libraryCalls> {
  const { reader, writer, store, temporary } = library;

  function restore(ids: string[]): Promise<void> {
    if (settings.current.maxChats) news.change({ spared: [...new Set([...news.spared, ...ids])] });
    return library.changing(ids, writer.restoreChats(ids));
  }

  return {
    'library.status': () => library.status,
    'library.list': ({ filter, offset, limit }) => reader.list(filter, offset, limit),
    'library.labels': () => reader.labels(),
    'library.unreadable': () => reader.unreadable(),
    async 'library.revealUnreadable'({ path }) {
      const isListed = (await reader.unreadable()).some((file) => file.path === path);
      if (isListed) shell.showItemInFolder(join(await reader.root(), path));
    },
    'library.discardUnreadable': ({ path }) => library.changing([], writer.discardUnreadable(path)),
    'chat.view': ({ id }) => temporary.view(id) ?? reader.view(id),
    'chat.messages': ({ id, start, end }) =>
      temporary.messages(id, start, end) ?? reader.messages(id, start, end),
    'chat.edit': ({ id, edit }) => store.edit(id, [edit]),
    'trash.list': ({ offset, limit }) => writer.listTrash(offset, limit),
    async 'trash.add'({ ids }) {
      // Stopped first, so that Undo brings back the partial reply too.
      await Promise.all(ids.map((id) => turns.stop(id)));
      return library.changing(ids, writer.deleteChats(ids));
    },
    'trash.restore': ({ ids }) => restore(ids),
    'trash.restoreAll': async () => restore(await writer.trashedIds()),
    'trash.empty': () => library.changing([], writer.emptyTrash()),
  };
}
