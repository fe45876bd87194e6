import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { importPaths } from '../../electron/features/import/import-paths';
import { openLibraryAt } from '../../electron/hosts/library';
import type { Library } from '../../electron/store/library/library';
import { findHome } from '../../electron/system/home';

/** Imports chats into a library of their own, as the product would, for as long as the work takes. */
export async function withLibraryOf<Result>(
  chats: Iterable<object>,
  work: (library: Library) => Result,
): Promise<Awaited<Result>> {
  const folder = mkdtempSync(join(tmpdir(), 'backscroll-bench-'));
  const library = await openLibraryAt(findHome(folder));
  try {
    const source = join(folder, 'source');
    mkdirSync(source);
    let number = 0;
    for (const chat of chats) writeFileSync(join(source, `${number++}.json`), JSON.stringify(chat));
    const { report } = await importPaths(library, [source]);
    if (report.added !== number) throw new Error(`Only ${report.added} of ${number} chats were imported.`);
    return await work(library);
  } finally {
    library.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
