import { existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { difference, uniq } from 'es-toolkit';
import { isRecord } from '#shared/json';
import { projectSlug } from '#shared/memory';
import type { Library } from '../library/library';
import { indexNote } from '../library/notes';
import { isIndexed } from '../library/reconcile';
import { removeUnchanged } from '../library/save';
import { decoderFor } from '../system/decode-text';
import { entriesOf, FileChangedError, stampOf, writeDurably } from '../system/files';
import { hashOf } from '../system/hash';
import { isInside } from '../system/is-inside';
import { localTime } from '../system/local-time';
import { conflictCopiesOf, mayBeUsers, originalOf } from './conflict-copies';
import { mergeNotes } from './merge-notes';

const LARGEST_MIB = 16;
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
  const slug = projectSlug(project);
  const usual = `${folder}/${slug}.md`;
  const found = notesIn(library, folder).filter(
    (path) => projectSlug(path.slice(folder.length, -'.md'.length)) === slug,
  );
  return found.includes(usual) ? usual : (found[0] ?? usual);
}

/** With plain line ends, and with what only its conflict copies hold. A note that does not exist is empty. */
export function readNote(library: Library, path: string): string {
  const unite = path.endsWith('.jsonl') ? uniteRows : mergeNotes;
  return conflictCopiesOf(library, path).reduce(
    (text, copy) => unite(text, readAlone(library, copy)),
    readAlone(library, path),
  );
}

/** One file, without its conflict copies. */
export function readAlone(library: Library, path: string): string {
  return readAsSaved(library, path).replaceAll('\r\n', '\n');
}

function uniteRows(ours: string, theirs: string): string {
  const fresh = difference(linesIn(theirs), linesIn(ours));
  return fresh.length > 0 ? appended(ours, fresh.join('\n')) : ours;
}

/** Those that are not blank, trimmed. */
export function linesIn(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

function readAsSaved({ root }: Library, path: string): string {
  const file = join(root, path);
  const folder = join(root, 'memory');
  // A link can arrive by sync, and would send any file on this machine to a provider.
  if (existsSync(folder) && !isInside(folder, file))
    throw new Error(`${path} is a link out of the memory folder.`);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return '';
  if (stats.size > LARGEST_MIB * 2 ** 20) throw new Error(`${path} is larger than ${LARGEST_MIB} MiB.`);
  const bytes = readFileSync(file);
  try {
    // Fatal, or saving would make the replacement characters permanent.
    return decoderFor(bytes, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/**
 * Reads, changes, writes and indexes a file under `memory/`, and says whether it changed. If an editor saves
 * it meanwhile, `change` is asked again. Its conflict copies go once their lines are in it, or a line that
 * was removed would come back; one that may be the user's is only renamed. The caller holds the lock.
 */
export async function changeNote(
  library: Library,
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
      return true;
    } catch (error) {
      if (!(error instanceof FileChangedError) || attempt === ATTEMPTS) throw error;
    }
  }
}

/** `lines` after `text`, on a line of their own. */
export function appended(text: string, lines: string): string {
  return `${text}${text && !text.endsWith('\n') ? '\n' : ''}${lines}\n`;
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

/** The caller holds the lock. */
export async function appendRow(library: Library, path: string, row: object): Promise<void> {
  await changeNote(library, path, (text) => appended(text, JSON.stringify(row)));
}
