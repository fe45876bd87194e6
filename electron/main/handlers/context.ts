import { dialog } from 'electron';
import type { Handlers } from '#shared/ipc/call';
import type { contextCalls } from '#shared/ipc/context';
import { exchangeText } from '../../chat/exchange-text';
import { newChat } from '../../library/new-chat';
import type { Services } from '../services';

export function contextHandlers(services: Services): Handlers<typeof contextCalls> {
  const { library, requests, keptFiles, compaction } = services;
  return {
    'context.sections': async (chat) => (await requests.sections(chat)).map(({ text, ...size }) => size),
    async 'context.inspect'({ chat: { id, settings, isTemporary }, draft }) {
      const [{ inspect }, chat] = await Promise.all([
        import('../../chat/request/inspect'),
        id ? library.read(id) : newChat(''),
      ]);
      return inspect(services, { ...chat, settings }, draft, isTemporary);
    },
    'context.compact': ({ chat, ...job }) => compaction.run(chat, job),
    'context.stopCompacting': ({ chat }) => compaction.stop(chat),
    'context.exchange': async ({ id, message }) => exchangeText(await library.read(id), message),
    'files.list': (chat) => keptFiles.list(chat),
    'files.choose': async () =>
      (
        await dialog.showOpenDialog({
          title: 'Keep files in context',
          properties: ['openFile', 'multiSelections'],
        })
      ).filePaths,
    'files.confirm': ({ file, isTemporary }) => keptFiles.confirm(file, isTemporary),
    'files.setForProject': ({ project, file, isKept }) =>
      library.changing([], library.writer.setProjectFile(project, file, isKept)),
  };
}
