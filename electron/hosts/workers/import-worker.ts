// Lives for one import, so that its memory goes back to the system afterwards.

import type { ImportProgress } from '#shared/import-report';
import type { ImportRequest } from '#shared/ipc/import';
import { previewText } from '../../features/import/preview';
import { pastedFile } from '../../features/import/sources';
import type { Library } from '../../store/library/library';
import { deleteChats } from '../../store/trash/trash';
import type { Remote } from '../../system/thread';
import { longJob, serve } from './serve';
import { importOnTwoThreads } from './two-threads';

export interface ImportCallbacks {
  progress(progress: ImportProgress): void;
}

const { watch, cancel } = longJob((progress: ImportProgress): unknown => main.progress(progress));

const functions = {
  run: (library: Library, { paths = [], text, ...choices }: ImportRequest) =>
    importOnTwoThreads(library, text === undefined ? paths : [pastedFile(text)], {
      ...choices,
      ...watch,
    }),
  preview: (_library: Library, text: string) => previewText(text),
  undo: (library: Library, ids: string[]) => deleteChats(library, ids, { import_again: true }),
  cancel,
};

export type Importer = Remote<typeof functions>;

const main = serve<ImportCallbacks>(functions);
