import { attempt } from 'es-toolkit';
import { isSameProject } from '#shared/memory';
import { descents } from '../index/links';
import { projectSpellings } from '../index/list';
import type { Library } from '../library/library';
import { organiseChats } from '../library/organise';
import { changeChat } from '../library/save';
import { markProject } from '../notes/private-projects';
import { projectRecords } from '../notes/project-records';
import { marksOf, privacyOf } from './privacy';

/** A project's name, its former ones, and the spellings that its chats have. */
export function namesOf(library: Library, project: string): string[] {
  const { all, currentName } = projectRecords(library);
  const names = [...all.values(), ...projectSpellings(library.index)].map(({ name }) => name);
  return [project, ...names.filter((name) => isSameProject(currentName(name), currentName(project)))];
}

export async function setProjectPrivate(
  library: Library,
  project: string,
  isPrivate: boolean,
): Promise<void> {
  await library.locked((library) => markProject(library, namesOf(library, project), isPrivate));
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
