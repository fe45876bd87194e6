import { emptyReport, type ImportProgress, type ImportReport } from '#shared/import-report';
import type { Library } from '../../store/library/library';
import { reconcile } from '../../store/library/reconcile';
import { Intake, type IntakeOptions } from './intake';
import { type Input, walk } from './walk';

export interface ImportOptions extends IntakeOptions {
  signal?: AbortSignal;
  onProgress?: (progress: ImportProgress) => void;
}

export interface ImportResult {
  report: ImportReport;
  addedIds: string[];
}

/** Imports files, folders and archives. A bad file or conversation is reported and costs only itself. */
export async function importPaths(
  library: Library,
  inputs: Input[],
  { signal, onProgress, ...options }: ImportOptions = {},
): Promise<ImportResult> {
  await reconcile(library);
  const report = emptyReport();
  const intake = new Intake(library, report, options);
  const scratch = library.home.cache;

  for (const [number, input] of inputs.entries()) {
    const onRead = (current: string, share: number): void =>
      onProgress?.({
        ...report,
        ignored: [],
        leftOut: undefined,
        current,
        fraction: (number + share) / inputs.length,
      });
    const walking = { scratch, ignored: report.ignored, onRead, signal, keep: options.keep };
    for await (const { file, found } of walk(input, walking)) {
      if ('reason' in found) report.failed.push(found);
      else if ('run' in found) await intake.run(found, file);
      else if ('takenFor' in found) await intake.withhold(found, file);
      else await intake.add(found, file);
    }
    intake.endSource();
  }
  await intake.flush();
  library.announce({ type: 'everything' });
  report.cancelled = signal?.aborted ?? false;
  return { report, addedIds: intake.addedIds };
}
