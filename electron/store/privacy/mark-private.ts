import { attempt } from 'es-toolkit';
import { descents } from '../index/links';
import type { Library } from '../library/library';
import { organiseChats } from '../library/organise';
import { changeChat } from '../library/save';
import { markProject } from '../notes/private-projects';
import { marksOf, privacyOf } from './privacy';

export async function setProjectPrivate(
  library: Library,
  project: string,
  isPrivate: boolean,
): Promise<void> {
  await library.locked((library) => markProject(library, project, isPrivate));
  await passMarksOn(library);
}

/**
 * Writes the mark into the forks and summaries of private chats, where it outlasts those. One that fails is
 * hidden all the same. `unmarked` are chats that the user has just made public.
 */
export async function passMarksOn(library: Library, unmarked: string[] = []): Promise<void> {
  const chosen = new Set(unmarked);
  // An origin that is gone can no longer be unmarked, so it must not hold them back for ever.
  for (const { id, origin } of descents(library.index)) {
    if (chosen.has(id) && !marksOf(library, origin))
      await changeChat(library, {
        id,
        apply: (chat) => chat && { ...chat, freed_from: [...(chat.freed_from ?? []), origin] },
      });
  }
  const [, heirs] = attempt(() => privacyOf(library).heirs);
  if (heirs) await organiseChats(library, [{ ids: [...heirs], change: { mark: 'private', on: true } }]);
}
