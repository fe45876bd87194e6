import { shell } from 'electron';
import { coded } from '#shared/base/errors';
import type { Handlers } from '#shared/ipc/call';
import type { organiseCalls } from '#shared/ipc/organise';
import { broadcasts } from '../desktop/ipc';
import { keepToCap } from '../services/cap';
import type { Services } from '../services/services';

export function organiseHandlers(services: Services): Handlers<typeof organiseCalls> {
  const { library, news, mainWindow } = services;
  const { reader, writer } = library;
  let isRelocating = false;

  keepToCap(services);
  broadcasts.on('reply.ended', ({ chat }) => library.store.leaveTrace(chat, () => news.markUnread(chat)));

  /** Asks for a folder, and does the work with it unless the user cancels. */
  async function relocate<Result>(
    title: string,
    buttonLabel: string,
    work: (folder: string) => Promise<Result>,
  ): Promise<Result | undefined> {
    if (isRelocating) throw coded('moveUnderWay');
    isRelocating = true;
    try {
      const folder = await mainWindow.chooseFolder(title, buttonLabel);
      return folder ? await work(folder) : undefined;
    } finally {
      isRelocating = false;
    }
  }

  return {
    'list.page': ({ view, offset, limit }) => reader.listPage(view, offset, limit),
    'list.ids': ({ view, offset, limit }) => reader.listIds(view, offset, limit),
    'list.missing': ({ view, ids }) => reader.unlisted(view, ids),
    'list.recent': ({ limit }) => reader.listRecent(limit),
    'chats.summary': ({ ids }) => reader.summarise(ids),
    'chats.organise': (steps) => writer.organiseChats(steps),
    'news.get': () => news.news,
    'news.markRead': ({ id }) => news.markRead(id),
    'news.dismissCapped': () => news.change({ capped: 0 }),
    'cap.preview': async ({ cap }) => (await reader.overCap(cap, [])).length,
    'folder.path': () => reader.locationOf(),
    async 'folder.show'() {
      const problem = await shell.openPath(await reader.locationOf());
      if (problem) throw new Error(problem);
    },
    'folder.move': () =>
      relocate('Move the library', 'Move here', async (folder) => ({
        leftBehind: await writer.moveLibrary(folder),
      })),
    'folder.adopt': async () =>
      (await relocate('Choose a library', 'Use this library', (folder) =>
        writer.adoptLibrary(folder).then(() => true),
      )) ?? false,
  };
}
