import type { ChatRow } from './chat/view';

/** Narrows a list or a search. */
export interface ChatFilter {
  agent?: string;
  project?: string;
  tag?: string;
  /** An ISO time: chats updated then or later. */
  since?: string;
  /** An ISO time: chats last updated earlier than that. */
  before?: string;
}

/** A source, project or tag, and how many chats have it. */
export interface Label {
  name: string;
  chats: number;
}

/** What there is to filter by, the most used first. */
export interface Labels {
  agents: Label[];
  projects: Label[];
  tags: Label[];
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
