import { create } from 'zustand';
import { LASTING_NOTE } from '#shared/memory';
import type { Range } from '#shared/search';
import { showDialog, showOutput } from './layout';

/** These stand in the list among the notes' paths. */
export const INBOX = 'inbox';
export const RECEIPTS = 'receipts';

/** `found` is a search's text to go to in the note. */
export const useOpenNote = create<{ path: string; found?: NoteHit }>(() => ({ path: LASTING_NOTE }));

export interface NoteHit {
  /** The text around the match. */
  passage: string;
  word: string;
}

export function openMemory(path = useOpenNote.getState().path, found?: NoteHit): void {
  useOpenNote.setState({ path, found });
  showDialog('memory');
}

export const useMemoryQuery = create<{ query: string }>(() => ({ query: '' }));

/** With no query, it opens the Memory page. */
export function searchMemory(query: string): void {
  useMemoryQuery.setState({ query });
  if (query) showOutput('memory');
  else openMemory();
}

/** Opens a note with a search's first match in `text` selected. */
export function openNoteAt(path: string, text: string, marks: Range[]): void {
  const [first] = marks;
  const passage = text.slice(first?.[0]).split(/[\n…]/, 1)[0] ?? '';
  openMemory(path, first && { passage, word: text.slice(...first) });
}
