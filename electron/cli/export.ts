import { throttle } from 'es-toolkit';
import {
  describeBackup,
  describeExport,
  type ExportProgress,
  type ExportReport,
  type FileFormat,
} from '#shared/export';
import { type ExportOptions, exportChats } from '../export/export-chats';
import { chatIdFor, openLibrary } from './open-library';
import { printResult, warn } from './output';

const CLEAR_LINE = '\r\x1b[K';

interface Options {
  out: string;
  json?: boolean;
}

export async function exportCommand(
  prefixes: string[],
  options: Options & { format: FileFormat },
): Promise<void> {
  const library = await openLibrary();
  const ids = prefixes.length > 0 ? prefixes.map((prefix) => chatIdFor(library, prefix)) : undefined;
  await run(options, describeExport, (watch) => exportChats(library, { ...options, ids }, watch));
}

export async function backupCommand(options: Options): Promise<void> {
  const library = await openLibrary();
  const { backUp } = await import('../export/backup');
  await run(options, describeBackup, (watch) => backUp(library, options.out, watch));
}

async function run(
  options: Options,
  describe: (report: ExportReport) => string,
  work: (watch: ExportOptions) => Promise<ExportReport>,
): Promise<void> {
  const interruption = new AbortController();
  process.once('SIGINT', () => interruption.abort());
  const show = (text: string): void => void (process.stderr.isTTY && process.stderr.write(CLEAR_LINE + text));
  const onProgress = throttle(({ done, total }: ExportProgress) => show(`Writing ${done} of ${total}`), 100, {
    edges: ['leading'],
  });
  const report = await work({ signal: interruption.signal, onProgress }).finally(() => show(''));

  const { cancelled, ...result } = report;
  for (const { source, reason } of report.failed) warn(`${source}: ${reason}`);
  printResult(options, result, () => describe(report) + (report.exported > 0 ? `: ${report.path}` : '.'));
  if (report.failed.length > 0 || cancelled) process.exitCode = 1;
}
