import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord } from '#shared/json';
import { projectSlug } from '#shared/memory';
import type { Library } from '../library/library';
import { indexNote } from '../library/notes';
import { isIndexed } from '../library/reconcile';
import { decoderFor } from '../system/decode-text';
import { entriesOf, FileChangedError, stampOf, writeDurably } from '../system/files';
import { isInside } from '../system/is-inside';
import { localTime } from '../system/local-time';

const LARGEST_MIB = 16;
const ATTEMPTS = 5;

/** The date here, some days ago. */
export function dayOf(now: Date, daysAgo = 0): string {
  const noon = new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo, 12);
  return localTime(noon.toISOString()).slice(0, 10);
}

/** The Markdown files in a folder of the library, in order, as paths in the library. */
export function notesIn({ root }: Library, folder: string): string[] {
  return entriesOf(join(root, folder))
    .filter((entry) => !entry.isDirectory() && isIndexed(folder, entry.name))
    .map(({ name }) => `${folder}/${name}`)
    .sort();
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

/** With plain line ends. A note that does not exist is empty. */
export function readNote(library: Library, path: string): string {
  return readAsSaved(library, path).replaceAll('\r\n', '\n');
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
 * it meanwhile, `change` is asked again. The caller holds the lock.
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
    const before = saved.replaceAll('\r\n', '\n');
    const after = change(before);
    if (after === before) return false;
    try {
      await writeDurably(file, saved === before ? after : after.replace(/\r?\n/g, '\r\n'), stamp);
      if (isIndexed('memory', path)) library.index.transaction(() => indexNote(library, path));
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
  const lines = readNote(library, path).split('\n');
  return lines
    .filter((line) => line.trim())
    .map((line) => {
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
