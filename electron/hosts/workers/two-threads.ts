import { type ImportOptions, type ImportResult, importPaths } from '../../features/import/import-paths';
import type { Input } from '../../features/import/walk';
import type { Library } from '../../store/library/library';
import { thread } from '../../system/thread';
import type { Indexer } from './index-worker';

/** Indexing is over half the work of an import. Its thread starts only if there is more than one batch. */
export async function importOnTwoThreads(
  library: Library,
  inputs: Input[],
  options: ImportOptions,
): Promise<ImportResult> {
  const indexer = thread<Indexer>('index', library.home);
  try {
    return await importPaths(library, inputs, { ...options, indexElsewhere: indexer.call.indexWritten });
  } finally {
    await indexer.stop();
  }
}
