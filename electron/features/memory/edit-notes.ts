// What the Memory page lists and saves.

import { basename } from 'node:path';
import { uniq, uniqBy } from 'es-toolkit';
import { diff3Merge } from 'node-diff3';
import type { MemoryContents } from '#shared/ipc/memory';
import { projectSlug } from '#shared/memory';
import { labelsInUse, notePaths } from '../../store/index/list';
import { originalOf } from '../../store/library/conflict-copies';
import type { Library } from '../../store/library/library';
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
      saved = current === base ? text : withBothEdits(text, base, current);
      return saved;
    });
    return saved;
  });
}

/**
 * An editor's text was read a moment ago, so unlike `mergeNote` this can follow lines that were moved. Where
 * both changed the same lines, ours and then theirs are kept.
 */
function withBothEdits(ours: string, base: string, theirs: string): string {
  const lines = (text: string): string[] => (text ? text.replace(/\n$/, '').split('\n') : []);
  const merged = diff3Merge(lines(ours), lines(base), lines(theirs)).flatMap(({ ok = [], conflict }) => {
    if (!conflict) return ok;
    const { a, o, b } = conflict;
    // A line that either side removed or rewrote goes, and whatever either side wrote stays.
    return [
      ...a.filter((line) => !o.includes(line) || b.includes(line)),
      ...b.filter((line) => !o.includes(line) && !a.includes(line)),
    ];
  });
  return merged.map((line) => `${line}\n`).join('');
}
