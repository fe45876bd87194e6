// What the Memory page lists and saves.

import { basename } from 'node:path';
import { uniq, uniqBy } from 'es-toolkit';
import type { MemoryContents } from '#shared/ipc/memory';
import { projectSlug } from '#shared/memory';
import { labelsInUse, notePaths } from '../../store/index/list';
import { originalOf } from '../../store/library/conflict-copies';
import type { Library } from '../../store/library/library';
import { mergeNote } from '../../store/notes/merge-notes';
import { changeNote, notesIn, projectNotePath } from '../../store/notes/note-files';
import { privateProjects } from '../../store/privacy/privacy';

export function memoryContents(library: Library): MemoryContents {
  const privateNames = privateProjects(library);
  const privateSlugs = new Set(privateNames.map(projectSlug));
  const names = [
    ...labelsInUse(library.index).projects.map(({ name }) => name),
    ...privateNames,
    ...notesIn(library, 'memory/projects').map((path) => basename(path).slice(0, -'.md'.length)),
  ];
  const projects = uniqBy(names, projectSlug)
    .sort((a, b) => a.localeCompare(b))
    .map((name) => ({
      name,
      path: projectNotePath(library, name),
      isPrivate: privateSlugs.has(projectSlug(name)),
    }));
  const listed = new Set(projects.map(({ path }) => path));
  const paths = uniq(notePaths(library.index).map((path) => originalOf(library, path)));
  return { projects, notes: paths.filter((path) => !listed.has(path)) };
}

/** Saves an edit of `base`, and returns the note as saved: what others changed in the meantime stays too. */
export function saveNote(library: Library, path: string, base: string, text: string): Promise<string> {
  return library.locked(async (library) => {
    let saved = text;
    await changeNote(library, path, (current) => {
      saved = current === base ? text : mergeNote(path, text, current, base);
      return saved;
    });
    return saved;
  });
}
