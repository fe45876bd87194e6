// Lives for one export or backup.
import { throttle } from 'es-toolkit';
import type { ExportProgress } from '#shared/export';
import type { InputOf } from '#shared/ipc/contract';
import { backUp } from '../export/backup';
import { type ExportOptions, exportChats } from '../export/export-chats';
import type { Library } from '../library/library';
import { type Remote, serve } from './serve';

const PROGRESS_MS = 100;

export interface ExportCallbacks {
  progress(progress: ExportProgress): void;
  printToPdf(html: string): Promise<Uint8Array>;
}

const controller = new AbortController();
const options: ExportOptions = {
  signal: controller.signal,
  onProgress: throttle((progress: ExportProgress) => void main.progress(progress), PROGRESS_MS),
};
const pdf = { printToPdf: (html: string): Promise<Uint8Array> => main.printToPdf(html) };

const functions = {
  exportChats: (library: Library, { format, ...which }: InputOf<'export.chats'>, out: string) =>
    exportChats(library, { ...which, format: format === 'pdf' ? pdf : format, out }, options),
  backUp: (library: Library, out: string) => backUp(library, out, options),
  cancel: (_library: Library) => controller.abort(),
};

export type Exporter = Remote<typeof functions>;

const main = serve<ExportCallbacks>(functions);
