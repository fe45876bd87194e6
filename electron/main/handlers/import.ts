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
  let lastAdded: string[] = [];

  async function change<Result>(work: (importer: Importer) => Promise<Result>): Promise<Result> {
    if (running) throw new Error('An import is already running. Wait for it, or cancel it.');
    const worker = thread<Importer>('import-worker', home, callbacks);
    running = worker;
    try {
      return await library.changing(undefined, work(worker.call));
    } finally {
      running = undefined;
      await worker.stop();
    }
  }

  return {
    async 'import.choose'(kind) {
      const { filePaths } = await dialog.showOpenDialog(mainWindow.show(), {
        title: 'Import transcripts',
        buttonLabel: 'Import',
        properties: [kind === 'folder' ? 'openDirectory' : 'openFile', 'multiSelections'],
      });
      return filePaths;
    },
    async 'import.run'(request) {
      const { report, addedIds } = await change((importer) => importer.run(request));
      lastAdded = addedIds;
      return report;
    },
    async 'import.undo'() {
      await change((importer) => importer.undo(lastAdded));
      lastAdded = [];
    },
    async 'import.preview'({ text }) {
      const worker = thread<Importer>('import-worker', home, callbacks);
      return worker.call.preview(text).finally(worker.stop);
    },
    'import.cancel': () => void running?.call.cancel(),
  };
}
