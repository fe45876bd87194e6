// Lives for one export or backup.

import type { ExportProgress } from '#shared/export';
import type { InputOf } from '#shared/ipc/contract';
import { backUp } from '../../features/backup/backup';
import { exportChats } from '../../features/export/export-chats';
import type { Library } from '../../store/library/library';
import type { Remote } from '../../system/thread';
import { longJob, serve } from './serve';

export interface ExportCallbacks {
  progress(progress: ExportProgress): void;
  printToPdf(html: string): Promise<Uint8Array>;
}

const { begin, cancel } = longJob((progress: ExportProgress): unknown => main.progress(progress));
const pdf = { printToPdf: (html: string): Promise<Uint8Array> => main.printToPdf(html) };

const sharing = () => import('../../features/export/share');

const functions = {
  exportChats: (library: Library, { format, ...which }: InputOf<'export.chats'>, out: string) =>
    exportChats(library, { ...which, format: format === 'pdf' ? pdf : format, out }, begin()),
  backUp: (library: Library, out: string) => backUp(library, out, begin()),
  exchangesToShare: async (library: Library, id: string) => (await sharing()).exchangesToShare(library, id),
  previewShare: async (library: Library, part: InputOf<'share.preview'>) =>
    (await sharing()).previewShare(library, part),
  saveShare: async (library: Library, { format, ...shared }: InputOf<'share.save'>, out: string) =>
    (await sharing()).saveShare(library, { ...shared, format: format === 'pdf' ? pdf : format, out }),
  cancel,
};

export type Exporter = Remote<typeof functions>;

const main = serve<ExportCallbacks>(functions);
