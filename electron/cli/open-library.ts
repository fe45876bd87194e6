import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from 'es-toolkit';
import { PRIVATE_PROJECTS } from '#shared/memory';
import { IndexKeeper } from '../library/index-keeper';
import { Library } from '../library/library';
import { reconcile } from '../library/reconcile';
import { onlyMatch } from '../library/resolve-id';
import { findHome } from '../system/home';

/** The library, with its index brought up to date. */
export async function openLibrary(): Promise<Library> {
  const library = await Library.open(findHome());
  await reconcile(library);
  if (existsSync(join(library.root, PRIVATE_PROJECTS))) {
    // Reading the list makes this computer remember it, should the file be lost.
    const { markedProjects } = await import('../memory/private-projects');
    attempt(() => markedProjects(library));
  }
  return library;
}

/** For one that proved damaged. The next `openLibrary` rebuilds it. */
export function discardIndex(): void {
  const keeper = new IndexKeeper(findHome());
  keeper.condemn();
  keeper.renew();
}

export function chatIdFor(library: Library, prefix: string): string {
  return onlyMatch(prefix, library.index.idsStartingWith(prefix));
}
