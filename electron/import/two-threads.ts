import type { Library } from '../library/library';
import type { Indexer } from '../workers/index-worker';
import { thread } from '../workers/thread';
import { type ImportOptions, type ImportResult, importPaths } from './import-paths';
import type { Input } from './walk';

/** Indexing is over half the work of an import. Its thread starts only if there is more than one batch. */
export async function importOnTwoThreads(
  library: Library,
  inputs: Input[],
  options: ImportOptions,
): Promise<ImportResult> {
  const indexer = thread<Indexer>('index-worker', library.home);
  try {
    return await importPaths(library, inputs, { ...options, indexElsewhere: indexer.call.indexWritten });
  } finally {
    await indexer.stop();
  }
}
