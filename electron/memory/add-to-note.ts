import type { Library } from '../library/library';
import { mergeNotes } from './merge-notes';
import { changeNote } from './note-files';

/** Merges another version into the note at a path in the library. Says whether that added anything. */
export function addToNote(library: Library, note: string, text: string): Promise<boolean> {
  return library.locked(() => changeNote(library, note, (current) => mergeNotes(current, text)));
}
