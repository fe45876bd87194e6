// Lives for one import, so that its memory goes back to the system afterwards.
import { throttle } from 'es-toolkit';
import type { ImportProgress } from '#shared/import-report';
import type { ImportRequest } from '#shared/ipc/import';
import { previewText } from '../import/preview';
import { pastedFile } from '../import/sources';
import { importOnTwoThreads } from '../import/two-threads';
import type { Library } from '../library/library';
import { deleteChats } from '../library/trash';
import { type Remote, serve } from './serve';

const PROGRESS_MS = 100;

export interface ImportCallbacks {
  progress(progress: ImportProgress): void;
}

const controller = new AbortController();

const functions = {
  run: (library: Library, { paths = [], text, ...choices }: ImportRequest) =>
    importOnTwoThreads(library, text === undefined ? paths : [pastedFile(text)], {
      ...choices,
      signal: controller.signal,
      onProgress: throttle((progress: ImportProgress) => void main.progress(progress), PROGRESS_MS, {
        edges: ['leading'],
      }),
    }),
  preview: (_library: Library, text: string) => previewText(text),
  undo: (library: Library, ids: string[]) => deleteChats(library, ids, { import_again: true }),
  cancel: (_library: Library) => controller.abort(),
};

export type Importer = Remote<typeof functions>;

const main = serve<ImportCallbacks>(functions);
