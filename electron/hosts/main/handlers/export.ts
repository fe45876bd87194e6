import { shell } from 'electron';
import { coded } from '#shared/base/errors';
import type { ExportReport } from '#shared/export';
import type { Handlers } from '#shared/ipc/call';
import type { exportCalls } from '#shared/ipc/export';
import { syncStatus } from '../../../features/sync/settings';
import type { ExportCallbacks, Exporter } from '../../workers/export-worker';
import { broadcast } from '../desktop/ipc';
import { PdfPrinter } from '../desktop/pdf-printer';
import type { Services } from '../services/services';

export function exportHandlers({ library, mainWindow, home, sync }: Services): Handlers<typeof exportCalls> {
  let printer: PdfPrinter | undefined;
  const callbacks: ExportCallbacks = {
    progress: (progress) => broadcast('export.progress', progress),
    printToPdf: async (html) => (printer as PdfPrinter).print(html),
  };
  const worker = library.thread<Exporter>('export', { callbacks, idleMs: 0 });
  // It stays between ticks, since starting it takes longer than a preview.
  const previewer = library.thread<Exporter>('export', { idleMs: 10_000 }).call;
  let last: { folder: string; path: string } | undefined;

  async function run(
    buttonLabel: string,
    work: (exporter: Exporter, folder: string) => Promise<ExportReport>,
  ): Promise<ExportReport | undefined> {
    const folder = await mainWindow.chooseFolder('Choose a folder', buttonLabel, last?.folder);
    if (!folder) return undefined;
    if (worker.isBusy()) throw coded('exportUnderWay');

    using own = new PdfPrinter();
    printer = own;
    const report = await work(worker.call, folder);
    last = { folder, path: report.path };
    return report;
  }

  return {
    'export.chats': (request) =>
      run('Export here', (exporter, folder) => exporter.exportChats(request, folder)),
    'export.countPrivate': ({ ids }) => library.reader.countPrivate(ids),
    'export.backup': () => run('Back up here', (exporter, folder) => exporter.backUp(folder)),
    'export.cancel': () => void (worker.isBusy() && worker.call.cancel()),
    'export.reveal': () => last && shell.showItemInFolder(last.path),

    'share.exchanges': ({ chat }) => previewer.exchangesToShare(chat),
    'share.preview': (part) => previewer.previewShare(part),
    'share.save': (request) => run('Save here', (exporter, folder) => exporter.saveShare(request, folder)),

    'sync.status': () => ({ ...syncStatus(home), isRunning: sync.isRunning }),
    'sync.setAutomatic': (isOn) => sync.worker.setAutomatic(isOn),
    'sync.run': async () => void (await sync.run()),
    'sync.setRemote': async (address) => {
      if (address === null) await sync.worker.setRemote(null);
      else await sync.run((worker) => worker.setRemote(address));
    },
    'sync.settle': async ({ ids, choice }) =>
      void (await sync.run((worker) => worker.settleFindings(ids, choice))),
  };
}
