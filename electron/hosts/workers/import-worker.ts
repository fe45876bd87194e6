// Lives for one import, so that its memory goes back to the system afterwards.

import type { ImportProgress } from '#shared/import-report';
import type { ImportRequest } from '#shared/ipc/import';
import { restoreDaily } from '../../features/backup/restore-daily';
import type { ImportResult } from '../../features/import/import-paths';
import { previewText } from '../../features/import/preview';
import { pastedFile } from '../../features/import/sources';
import type { Input } from '../../features/import/walk';
import type { Library } from '../../store/library/library';
import { deleteChats } from '../../store/trash/trash';
import type { Remote } from '../../system/thread';
import { longJob, serve } from './serve';
import { importOnTwoThreads } from './two-threads';

export interface ImportCallbacks {
  progress(progress: ImportProgress): void;
}

const { begin, cancel } = longJob((progress: ImportProgress): unknown => main.progress(progress));

const functions = {
  run(library: Library, { paths = [], text, backup, ...choices }: ImportRequest): Promise<ImportResult> {
    const importing = (inputs: Input[], wanted: string[] = []): Promise<ImportResult> =>
      importOnTwoThreads(library, inputs, {
        ...choices,
        bringBack: [...wanted, ...(choices.bringBack ?? [])],
        ...begin(),
      });
    if (backup) return restoreDaily(library, backup, (files, wanted) => importing([files], wanted));
    return importing(text === undefined ? paths : [pastedFile(text)]);
  },
  preview: (_library: Library, text: string) => previewText(text),
  undo: (library: Library, ids: string[]) => deleteChats(library, ids, { import_again: true }),
  cancel,
};

export type Importer = Remote<typeof functions>;

const main = serve<ImportCallbacks>(functions);
