import { create } from 'zustand';
import type { Range } from '#shared/search';
import { showOutput } from './command-output';
import { openMemory } from './open-memory';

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
