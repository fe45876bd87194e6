import { join } from 'node:path';
import { uniq } from 'es-toolkit';
import { errorCode } from '#shared/base/errors';
import { isRecord } from '#shared/base/json';
import { localTime } from '#shared/base/text';
import { isSameProject, projectSlug } from '#shared/memory';
import { entriesOf, stampOf, writeDurably } from '../../system/files';
import { hashOf } from '../../system/hash';
import { renameSync } from '../../system/held-files';
import { conflictCopiesOf, mayBeUsers, originalOf } from '../library/conflict-copies';
import type { Library, Locked } from '../library/library';
import { indexNote, linesIn, readAlone, readAsSaved } from '../library/notes';
import { isIndexed, removeUnchanged, statIn } from '../library/own-files';
import { appended, mergeNote } from './merge-notes';

const ATTEMPTS = 5;

/** The date here, some days ago. */
export function dayOf(now: Date, daysAgo = 0): string {
  const noon = new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo, 12);
  return localTime(noon.toISOString()).slice(0, 10);
}

/** The notes in a folder of the library, in order, as paths in the library. A conflict copy stands for its note. */
export function notesIn(library: Library, folder: string): string[] {
  const paths = entriesOf(join(library.root, folder))
    .filter((entry) => !entry.isDirectory() && isIndexed(folder, entry.name))
    .map(({ name }) => originalOf(library, `${folder}/${name}`));
  return uniq(paths).sort();
}

/** Where a project's note is, or would be. One that a person named "My App.md" is found too. */
export function projectNotePath(library: Library, project: string): string {
  const folder = 'memory/projects';
  const usual = `${folder}/${projectSlug(project)}.md`;
  const found = notesIn(library, folder).filter((path) =>
    isSameProject(path.slice(folder.length, -'.md'.length), project),
  );
  if (found.includes(usual)) return usual;
  // On macOS and Windows the usual name may lead to a file that is spelt otherwise: another project's conflict copy.
  return found[0] ?? (statIn(library, usual)?.isFile() ? usual.replace(/\.md$/, '_.md') : usual);
}

/** With plain line ends, and with what only its conflict copies hold. A note that does not exist is empty. */
export function readNote(library: Library, path: string): string {
  return conflictCopiesOf(library, path).reduce(
    (text, copy) => mergeNote(path, text, readAlone(library, copy)),
    readAlone(library, path),
  );
}

/**
 * Reads, changes, writes and indexes a file under `memory/`, and says whether it changed. If an editor saves
 * it meanwhile, `change` is asked again. Its conflict copies go once their lines are in it, or a line that
 * was removed would come back; one that may be the user's is only renamed.
 */
export async function changeNote(
  library: Locked,
  path: string,
  change: (text: string) => string,
): Promise<boolean> {
  const file = join(library.root, path);
  for (let attempt = 1; ; attempt++) {
    const stamp = stampOf(file);
    const saved = readAsSaved(library, path);
    const copies = conflictCopiesOf(library, path).flatMap((copy) => {
      const stamp = stampOf(join(library.root, copy));
      return stamp ? { path: copy, stamp } : [];
    });
    const before = readNote(library, path);
    const after = change(before);
    if (after === before) return false;
    try {
      await writeDurably(file, saved.includes('\r\n') ? after.replace(/\r?\n/g, '\r\n') : after, stamp);
      for (const copy of copies.filter(({ path }) => mayBeUsers(path))) {
        const from = join(library.root, copy.path);
        renameSync(from, `${from}.merged-${hashOf(copy.stamp).slice(0, 6)}`);
      }
      await removeUnchanged(library, copies);
      if (isIndexed('memory', path))
        library.index.transaction(() => {
          for (const each of [{ path }, ...copies]) indexNote(library, each.path);
        });
      library.announce({ type: 'lists' });
      return true;
    } catch (error) {
      if (errorCode(error) !== 'fileChanged' || attempt === ATTEMPTS) throw error;
    }
  }
}

/** The lines of a JSON Lines file. One that is not an object is undefined. */
export function readRows(library: Library, path: string): (Record<string, unknown> | undefined)[] {
  return linesIn(readNote(library, path)).map((line) => {
    try {
      const row: unknown = JSON.parse(line);
      return isRecord(row) ? row : undefined;
    } catch {
      return undefined;
    }
  });
}

export async function appendRow(library: Locked, path: string, row: object): Promise<void> {
  await changeNote(library, path, (text) => appended(text, JSON.stringify(row)));
}

/** Merges another version into the note at a path in the library. Says whether that added anything. */
export function addToNote(library: Library, note: string, text: string): Promise<boolean> {
  return library.locked((library) => changeNote(library, note, (current) => mergeNote(note, current, text)));
}
