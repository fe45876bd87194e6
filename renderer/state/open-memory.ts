import { create } from 'zustand';
import { LASTING_NOTE } from '#shared/memory';
import { showDialog } from './layout';

/** Stands in the list among the notes' paths. */
export const RECEIPTS = 'receipts';

/** `found` is a search's text to go to in the note. */
export const useOpenNote = create<{ path: string; found?: Found }>(() => ({ path: LASTING_NOTE }));

export interface Found {
  /** The text around the match. */
  passage: string;
  word: string;
}

export function openMemory(path = useOpenNote.getState().path, found?: Found): void {
  useOpenNote.setState({ path, found });
  showDialog('memory');
}
