import { basename } from 'node:path';
import type { ImportProgress, ImportReport, Problem } from '#shared/import-report';
import { errorMessage } from '#shared/text';
import { readSource, UnrecognisedError } from '../formats/read-source';
import type { Found, SourceFile } from '../formats/reader';
import { SUPPORTED } from '../formats/readers';
import type { Library } from '../library/library';
import { reconcile } from '../library/reconcile';
import { Intake } from './intake';
import { type Bundle, openBundle } from './sources';

export interface ImportOptions {
  signal?: AbortSignal;
  onProgress?: (progress: ImportProgress) => void;
}

export interface ImportResult {
  report: ImportReport;
  addedIds: string[];
}

/** Imports files, folders and zips. A bad file or conversation is reported and costs only itself. */
export async function importPaths(
  library: Library,
  paths: string[],
  options: ImportOptions = {},
): Promise<ImportResult> {
  await reconcile(library);
  const report: ImportReport = {
    added: 0,
    updated: 0,
    unchanged: 0,
    empty: 0,
    skipped: 0,
    failed: [],
    ignored: [],
    cancelled: false,
  };
  const intake = new Intake(library, report);

  for (const [number, path] of paths.entries()) {
    const onRead = (current: string, share: number): void =>
      options.onProgress?.({ ...report, current, fraction: (number + share) / paths.length });
    for await (const { file, found } of readPath(path, report.ignored, onRead, options.signal)) {
      if ('reason' in found) report.failed.push(found);
      else if ('run' in found) await intake.run(found, file);
      else await intake.add(found, file);
    }
    intake.endSource();
  }
  await intake.flush();
  report.cancelled = options.signal?.aborted ?? false;
  return { report, addedIds: intake.addedIds };
}

/** What a path holds. Failures to read come out as problems; failures to store are the caller's and stop it. */
async function* readPath(
  path: string,
  ignored: Problem[],
  onRead: (file: string, share: number) => void,
  signal?: AbortSignal,
): AsyncGenerator<{ file: string; found: Found }> {
  const failure = (source: string, error: unknown) => ({
    file: source,
    found: { source, reason: errorMessage(error) },
  });
  let opened: Bundle;
  try {
    opened = await openBundle(path);
  } catch (error) {
    yield failure(basename(path), error);
    return;
  }
  using bundle = opened;
  const totalSize = bundle.files.reduce((sum, { size }) => sum + size, 1);
  let finishedSize = 0;
  let recognised = 0;

  for (const file of bundle.files) {
    const watched = counting(file, (bytes) => onRead(file.path, (finishedSize + bytes) / totalSize));
    try {
      if (signal?.aborted) return;
      for await (const found of readSource(watched, bundle.files, !bundle.isContainer)) {
        if (signal?.aborted) return;
        recognised++;
        yield { file: file.path, found };
      }
    } catch (error) {
      if (bundle.isContainer && error instanceof UnrecognisedError)
        ignored.push({ source: file.path, reason: error.message });
      else yield failure(file.path, error);
    }
    finishedSize += file.size;
  }
  if (bundle.isContainer && recognised === 0)
    yield failure(basename(path), `None of the files in it is ${SUPPORTED}.`);
}

function counting(file: SourceFile, onBytes: (total: number) => void): SourceFile {
  async function* chunks(): AsyncGenerator<Uint8Array> {
    let total = 0;
    for await (const chunk of await file.open()) {
      yield chunk;
      total += chunk.length;
      onBytes(total);
    }
  }
  return { ...file, open: async () => chunks() };
}
