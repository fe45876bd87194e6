import type { ChatRow } from './chat/view';

/** Narrows a list or a search. */
export interface ChatFilter {
  agent?: string;
  project?: string;
  /** An ISO time: chats updated then or later. */
  since?: string;
}

/** Start and end offsets in a text. */
export type Range = [number, number];

export interface SearchHit extends ChatRow {
  /** The best message's id; null in a chat that has none. */
  message: string | null;
  snippet: string;
  snippetMarks: Range[];
  titleMarks: Range[];
}

export interface SearchResult {
  hits: SearchHit[];
  /** All the chats that match, however many are listed. */
  total: number;
}
