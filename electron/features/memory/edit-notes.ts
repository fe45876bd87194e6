// What the Memory page lists and saves.

import { uniq } from 'es-toolkit';
import type { MemoryContents } from '#shared/ipc/memory';
import { notePaths } from '../../store/index/list';
import { originalOf } from '../../store/library/conflict-copies';
import type { Library } from '../../store/library/library';
import { mergeNote } from '../../store/notes/merge-notes';
import { changeNote, projectNotePath } from '../../store/notes/note-files';
import { privacyOf } from '../../store/privacy/privacy';
import { listProjects } from '../../store/projects/projects';

export function memoryContents(library: Library): MemoryContents {
  const { covers } = privacyOf(library);
  const projects = listProjects(library)
    .sort((a, b) => a.name.localeCompare(b.name))
    .map(({ name }) => ({
      name,
      path: projectNotePath(library, name),
      isPrivate: covers({ project: name }),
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
