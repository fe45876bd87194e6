import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Library } from '../library/library';
import { decoderFor } from '../system/decode-text';
import { stampOf, writeDurably } from '../system/files';
import { mergeNotes } from './merge-notes';

/** Merges another version into the note at a path in the library. Says whether that added anything. */
export function addToNote(library: Library, note: string, text: string): Promise<boolean> {
  return library.locked(async () => {
    const path = join(library.root, note);
    const stamp = stampOf(path);
    const bytes = stamp ? readFileSync(path) : new Uint8Array();
    // Fatal, or saving would make the replacement characters permanent.
    const current = decoderFor(bytes, { fatal: true }).decode(bytes);
    const merged = mergeNotes(current, text);
    if (merged !== current) await writeDurably(path, merged, stamp);
    return merged !== current;
  });
}
