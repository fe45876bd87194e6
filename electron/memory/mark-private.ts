import { attempt } from 'es-toolkit';
import type { Library } from '../library/library';
import { organiseChats } from '../library/organise';
import { unmarkedSummaries } from './privacy';
import { markProject } from './private-projects';

export async function setProjectPrivate(
  library: Library,
  project: string,
  isPrivate: boolean,
): Promise<void> {
  await library.locked(() => markProject(library, project, isPrivate));
  await markSummaries(library);
}

/** Writes the mark into their files, where it outlasts that chat. One that fails is hidden all the same. */
export async function markSummaries(library: Library): Promise<void> {
  const [, ids] = attempt(() => unmarkedSummaries(library));
  if (ids) await organiseChats(library, [{ ids, change: { mark: 'private', on: true } }]);
}
