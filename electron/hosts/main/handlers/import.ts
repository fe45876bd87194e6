import { dialog } from 'electron';
import { coded } from '#shared/base/errors';
import type { Handlers } from '#shared/ipc/call';
import type { importCalls } from '#shared/ipc/import';
import type { ImportCallbacks, Importer } from '../../workers/import-worker';
import { broadcast } from '../desktop/ipc';
import type { Services } from '../services/services';

export function importHandlers({ library, mainWindow, capture }: Services): Handlers<typeof importCalls> {
  const callbacks: ImportCallbacks = { progress: (progress) => broadcast('import.progress', progress) };
  const worker = library.thread<Importer>('import', { callbacks, idleMs: 0 });
  const previewer = library.thread<Importer>('import', { idleMs: 0 });
  let lastAdded: string[] = [];

  function importer(): Importer {
    if (worker.isBusy()) throw coded('importUnderWay');
    return worker.call;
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
      const { report, addedIds } = await importer().run(request);
      lastAdded = addedIds;
      return report;
    },
    async 'import.undo'() {
      await importer().undo(lastAdded);
      lastAdded = [];
    },
    'import.found': async () => (await import('../../../features/import/found-apps')).findApps(),
    'import.preview': ({ text }) => previewer.call.preview(text),
    'import.cancel': () => void (worker.isBusy() && worker.call.cancel()),

    'capture.status': () => capture.worker.status(),
    'capture.enable': ({ tool, keep }) => capture.worker.enable(tool, keep),
    'capture.trim': (tool) => capture.worker.trim(tool),
    'capture.disable': (tool) => capture.worker.disable(tool),
    'capture.leaveOut': ({ folder, isLeftOut }) => capture.worker.leaveOut([folder], isLeftOut),
    'capture.resumption': (id) => capture.worker.resumption(id),
  };
}
