import { attempt } from 'es-toolkit';
import type { Library } from '../library/library';
import { organiseChats } from '../library/organise';
import { appendRow } from './note-files';
import { PRIVATE_PROJECTS, privacyChanges, unmarkedSummaries } from './privacy';

export async function setProjectPrivate(
  library: Library,
  project: string,
  isPrivate: boolean,
): Promise<void> {
  await library.locked(() => {
    // Later than every earlier change, even one from a machine whose clock is ahead.
    const time = Math.max(Date.now(), (privacyChanges(library).at(-1)?.time ?? 0) + 1);
    return appendRow(library, PRIVATE_PROJECTS, { ts: new Date(time), project, private: isPrivate });
  });
  await markSummaries(library);
}

/** Writes the mark into their files, where it outlasts that chat. One that fails is hidden all the same. */
export async function markSummaries(library: Library): Promise<void> {
  const [, ids] = attempt(() => unmarkedSummaries(library));
  if (ids) await organiseChats(library, [{ ids, change: { mark: 'private', on: true } }]);
}
