import { dialog } from 'electron';
import type { Chat } from '#shared/chat/schema';
import type { Handlers } from '#shared/ipc/call';
import type { contextCalls } from '#shared/ipc/context';
import type { Compacting } from '../../chat/compaction/compact';
import { exchangeText } from '../../chat/exchange-text';
import { newChat } from '../../library/new-chat';
import { Errands } from '../errands';
import { broadcast } from '../ipc';
import type { Services } from '../services';

export function contextHandlers(services: Services): Handlers<typeof contextCalls> {
  const { library, requests, keptFiles, models, ledger, turns } = services;
  const calling = { store: library.store, models, ledger, memory: library.writer };
  const compacting = new Errands('This chat is being summarised already.');
  const read = async (id: string): Promise<Chat> => library.temporary.chat(id) ?? library.writer.read(id);
  const stepsFor = (chat: string): Pick<Compacting, 'note' | 'onProgress'> => ({
    note: async (noting) =>
      library.store.isTemporary(chat) ||
      (await import('../../memory/note-chat')).noteWhatMatters(calling, noting),
    onProgress: (done) => broadcast('context.compacting', { chat, done }),
  });

  turns.makeRoomWith((chat, job) =>
    compacting.run(chat, async () => {
      const { compactIfDue } = await import('../../chat/compaction/compact');
      return compactIfDue(calling, await read(chat), { ...job, ...stepsFor(chat) });
    }),
  );

  return {
    'context.sections': async (chat) => (await requests.sections(chat)).map(({ text, ...size }) => size),
    async 'context.inspect'({ chat: { id, settings, isTemporary }, draft }) {
      const [{ inspect }, chat] = await Promise.all([
        import('../../chat/request/inspect'),
        id ? read(id) : newChat(''),
      ]);
      return inspect(services, { ...chat, settings }, draft, isTemporary);
    },
    'context.compact': ({ chat, ...job }) =>
      compacting.run(chat, async (signal) => {
        const { compact } = await import('../../chat/compaction/compact');
        return compact(calling, await read(chat), { ...job, signal, ...stepsFor(chat) });
      }),
    'context.stopCompacting': ({ chat }) => compacting.stop(chat),
    'context.exchange': async ({ id, message }) => exchangeText(await read(id), message),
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
