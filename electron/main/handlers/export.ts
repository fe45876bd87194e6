import { dialog, shell } from 'electron';
import type { ExportReport } from '#shared/export';
import type { Handlers } from '#shared/ipc/call';
import type { exportCalls } from '#shared/ipc/export';
import type { ExportCallbacks, Exporter } from '../../workers/export-worker';
import { type Thread, thread } from '../../workers/thread';
import { broadcast } from '../ipc';
import { PdfPrinter } from '../pdf-printer';
import type { Services } from '../services';

export function exportHandlers({ home, library, mainWindow }: Services): Handlers<typeof exportCalls> {
  let running: Thread<Exporter> | undefined;
  let last: { folder: string; path: string } | undefined;

  async function run(
    buttonLabel: string,
    work: (exporter: Exporter, folder: string) => Promise<ExportReport>,
  ): Promise<ExportReport | undefined> {
    const { filePaths } = await dialog.showOpenDialog(mainWindow.show(), {
      title: 'Choose a folder',
      buttonLabel,
      defaultPath: last?.folder,
      properties: ['openDirectory', 'createDirectory'],
    });
    const [folder] = filePaths;
    if (!folder) return undefined;
    if (running) throw new Error('An export is already running. Wait for it, or cancel it.');

    using printer = new PdfPrinter();
    const callbacks: ExportCallbacks = {
      progress: (progress) => broadcast('export.progress', progress),
      printToPdf: (html) => printer.print(html),
    };
    const worker = thread<Exporter>('export-worker', home, callbacks);
    running = worker;
    try {
      const report = await work(worker.call, folder);
      last = { folder, path: report.path };
      return report;
    } finally {
      running = undefined;
      await worker.stop();
    }
  }

  return {
    'export.chats': (request) =>
      run('Export here', (exporter, folder) => exporter.exportChats(request, folder)),
    'export.countPrivate': ({ ids }) => library.reader.countPrivate(ids),
    'export.backup': () => run('Back up here', (exporter, folder) => exporter.backUp(folder)),
    'export.cancel': () => void running?.call.cancel(),
    'export.reveal': () => last && shell.showItemInFolder(last.path),
  };
}
