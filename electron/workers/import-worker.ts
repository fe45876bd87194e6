// Lives for one import, so that its memory goes back to the system afterwards.
import { throttle } from 'es-toolkit';
import type { ImportProgress } from '#shared/import-report';
import { importPaths } from '../import/import-paths';
import type { Library } from '../library/library';
import { type Remote, serve } from './serve';

const PROGRESS_MS = 100;

export interface ImportCallbacks {
  progress(progress: ImportProgress): void;
}

const controller = new AbortController();

const functions = {
  run: (library: Library, paths: string[]) =>
    importPaths(library, paths, {
      signal: controller.signal,
      onProgress: throttle((progress: ImportProgress) => void main.progress(progress), PROGRESS_MS, {
        edges: ['leading'],
      }),
    }),
  cancel: (_library: Library) => controller.abort(),
};

export type Importer = Remote<typeof functions>;

const main = serve<ImportCallbacks>(functions);
