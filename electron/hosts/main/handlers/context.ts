import { dirname } from 'node:path';
import { dialog } from 'electron';
import type { Handlers } from '#shared/ipc/call';
import type { contextCalls } from '#shared/ipc/context';
import { newChat } from '../../../store/chats/new-chat';
import type { Services } from '../services/services';
import { forPage } from './replies';

export function contextHandlers(services: Services): Handlers<typeof contextCalls> {
  const { library, requests, keptFiles, checks } = services;
  // Left to itself, the dialog starts in Downloads every time.
  let lastFolder: string | undefined;
  return {
    'context.sections': async (chat) => (await requests.sections(chat)).map(({ text, ...size }) => size),
    async 'context.inspect'({ chat: { id, project, settings, isTemporary }, draft }) {
      const [{ inspect }, chat] = await Promise.all([
        import('../../../features/chat/request/inspect'),
        id ? library.store.read(id) : { ...newChat(''), project },
      ]);
      return inspect(services, { ...chat, settings }, draft, isTemporary);
    },
    'context.compact': ({ chat, model }, page) =>
      forPage(page, chat, (caller) => checks.compactNow(chat, model, caller)),
    'context.stopCompacting': ({ chat }) => checks.stopSummarising(chat),
    'context.excerpt': (picked) => library.reader.pickedExcerpt(picked),
    'files.list': (chat) => keptFiles.list(chat),
    async 'files.choose'(kind) {
      const { filePaths } = await dialog.showOpenDialog({
        title: 'Keep files in context',
        defaultPath: lastFolder,
        properties: [kind === 'folder' ? 'openDirectory' : 'openFile', 'multiSelections'],
      });
      if (filePaths[0]) lastFolder = dirname(filePaths[0]);
      return filePaths;
    },
    'files.confirm': ({ file, isTemporary, owner }) => keptFiles.confirm(file, isTemporary, owner),
    'files.setForProject': ({ project, file, isKept }) =>
      library.writer.setProjectFile(project, file, isKept),
  };
}
