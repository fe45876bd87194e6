import { dialog } from 'electron';
import type { Handlers } from '#shared/ipc/call';
import type { importCalls } from '#shared/ipc/import';
import type { ImportCallbacks, Importer } from '../../workers/import-worker';
import { type Thread, thread } from '../../workers/thread';
import { broadcast } from '../ipc';
import type { Services } from '../services';

export function importHandlers({ home, library, mainWindow }: Services): Handlers<typeof importCalls> {
  const callbacks: ImportCallbacks = { progress: (progress) => broadcast('import.progress', progress) };
  let running: Thread<Importer> | undefined;
  return {
    async 'import.choose'(kind) {
      const { filePaths } = await dialog.showOpenDialog(mainWindow.show(), {
        title: 'Import transcripts',
        buttonLabel: 'Import',
        properties: [kind === 'folder' ? 'openDirectory' : 'openFile', 'multiSelections'],
      });
      return filePaths;
    },
    async 'import.run'({ paths }) {
      if (running) throw new Error('An import is already running. Wait for it, or cancel it.');
      const worker = thread<Importer>('import-worker', home, callbacks);
      running = worker;
      try {
        return (await library.changing(undefined, worker.call.run(paths))).report;
      } finally {
        running = undefined;
        await worker.stop();
      }
    },
    'import.cancel': () => void running?.call.cancel(),
  };
}
