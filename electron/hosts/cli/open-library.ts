import { attempt } from 'es-toolkit';
import { PRIVATE_PROJECTS } from '#shared/memory';
import { onlyMatch } from '../../store/index/list';
import { IndexKeeper } from '../../store/library/index-keeper';
import type { Library } from '../../store/library/library';
import { stampIn } from '../../store/library/own-files';
import { reconcile } from '../../store/library/reconcile';
import { findHome } from '../../system/home';
import { openLibraryAt } from '../library';

/** The library, with its index brought up to date. */
export async function openLibrary(): Promise<Library> {
  const library = await openLibraryAt(findHome());
  await reconcile(library);
  if (stampIn(library, PRIVATE_PROJECTS)) {
    // Reading the list makes this computer remember it, should the file be lost.
    const { markedProjects } = await import('../../store/notes/private-projects');
    attempt(() => markedProjects(library));
  }
  return library;
}

/** For one that proved damaged. The next `openLibrary` rebuilds it. */
export function discardIndex(): void {
  const keeper = new IndexKeeper(findHome());
  keeper.markDamaged();
  keeper.renew();
}

export function chatIdFor(library: Library, prefix: string): string {
  return onlyMatch(prefix, library.index.idsStartingWith(prefix));
}
