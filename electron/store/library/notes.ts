import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { attempt } from 'es-toolkit';
import { coded, errorMessage } from '#shared/base/errors';
import { dayOfNote } from '#shared/memory';
import { withoutMarks } from '#shared/note-parts';
import { decodeText, isInside } from '../../system/files';
import { forgetFile, forgetNote, putFile, putNote } from '../index/index-writer';
import { originalOf } from './conflict-copies';
import type { Library } from './library';
import { readStamped } from './own-files';
import { noteFailure } from './unreadable';

const LARGEST_MIB = 16;

/** One file, without its conflict copies. */
export function readAlone(library: Library, path: string): string {
  return readAsSaved(library, path).replaceAll('\r\n', '\n');
}

export function readAsSaved({ root }: Library, path: string): string {
  const file = join(root, path);
  const folder = join(root, 'memory');
  // A link can arrive by sync, and would send any file on this machine to a provider.
  if (existsSync(folder) && !isInside(folder, file)) throw coded('noteLinksOut', { path });
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return '';
  if (stats.size > LARGEST_MIB * 2 ** 20) throw coded('noteTooLarge', { path, limit: LARGEST_MIB });
  const bytes = readFileSync(file);
  try {
    // Fatal, or saving would make the replacement characters permanent.
    return decodeText(bytes, { fatal: true });
  } catch {
    throw coded('noteNotUtf8', { path });
  }
}

/** Those that are not blank, trimmed. */
export function linesIn(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

/** Makes the index agree with one Markdown file under `memory/`, which may be gone. Needs the lock. */
export function indexNote(library: Library, path: string): void {
  const { root, index } = library;
  const [error, file] = attempt(() => readStamped({ root }, path));
  if (error) {
    noteFailure(library, path, errorMessage(error));
    return;
  }
  if (!file) {
    forgetNote(index, path);
    forgetFile(index, path);
    return;
  }
  const { bytes } = file;
  const text = withoutMarks(decodeText(bytes).replaceAll('\r\n', '\n'));
  const original = originalOf(library, path);
  const name = basename(original).slice(0, -'.md'.length);
  const day = dayOfNote(original) ? new Date(`${name}T12:00`).toJSON() : null;
  const project = path.startsWith('memory/projects/') ? name : null;
  const title = day
    ? `${path.startsWith('memory/daily/') ? 'Daily log' : 'Signals'}, ${name}`
    : (/^# +(.+)/.exec(text)?.[1] ?? (name === 'MEMORY' ? 'Memory' : name));
  putNote(index, { path, title, project, date: day ?? file.modified, text });
  putFile(index, file, {});
}
