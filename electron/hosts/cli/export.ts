import {
  describeBackup,
  describeExport,
  type ExportProgress,
  type ExportReport,
  type FileFormat,
} from '#shared/export';
import { type ExportOptions, exportChats } from '../../features/export/export-chats';
import { chatIdFor, openLibrary } from './open-library';
import { printResult, reportFailures, runLongJob, warn } from './output';

interface Options {
  out: string;
  json?: boolean;
}

export async function exportCommand(
  prefixes: string[],
  options: Options & { format: FileFormat; includePrivate?: boolean; includeActions?: boolean },
): Promise<void> {
  const library = await openLibrary();
  const ids = prefixes.length > 0 ? prefixes.map((prefix) => chatIdFor(library, prefix)) : undefined;
  await run(options, describeExport, (watch) => exportChats(library, { ...options, ids }, watch));
}

export async function backupCommand(options: Options): Promise<void> {
  const library = await openLibrary();
  const { backUp } = await import('../../features/backup/backup');
  await run(options, describeBackup, (watch) => backUp(library, options.out, watch));
}

async function run(
  options: Options,
  describe: (report: ExportReport) => string,
  work: (watch: ExportOptions) => Promise<ExportReport>,
): Promise<void> {
  const report = await runLongJob(({ done, total }: ExportProgress) => `Writing ${done} of ${total}`, work);
  const { cancelled, ...result } = report;
  reportFailures(report.failed);
  if (report.leftOut) warn('To export private chats too, add --include-private.');
  printResult(options, result, () => describe(report) + (report.exported > 0 ? `: ${report.path}` : '.'));
  if (cancelled) process.exitCode = 1;
}
