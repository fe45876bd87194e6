import { basename } from 'node:path';
import { attempt } from 'es-toolkit';
import { dayOfNote } from '#shared/memory';
import { withoutMarks } from '#shared/note-parts';
import { errorMessage } from '#shared/text';
import { originalOf } from '../memory/conflict-copies';
import { forgetFile, forgetNote, putFile, putNote } from '../search/index-writer';
import { decoderFor } from '../system/decode-text';
import { readStamped } from './chat-file';
import type { Library } from './library';
import { noteFailure } from './unreadable';

/** Makes the index agree with one Markdown file under `memory/`, which may be gone. Needs the lock. */
export function indexNote(library: Library, path: string): void {
  const { root, index } = library;
  const [error, file] = attempt(() => readStamped(root, path));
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
  const text = withoutMarks(decoderFor(bytes).decode(bytes).replaceAll('\r\n', '\n'));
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
