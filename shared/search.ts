import type { ChatRow } from './chat-view';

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

export interface SearchFilter extends ChatFilter {
  /** Memory notes are searched with the chats, unless this says otherwise. */
  notes?: 'only' | 'none';
  /** When given, even empty, private chats are left out, and so are the chats and notes of these projects. */
  privateProjects?: string[];
  /** Chats, by id, and passages, by key, that are searched as if they were not there. */
  hidden?: { chats: string[]; passages: number[] };
}

export type SearchOrder = 'best' | 'newest';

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
  /** For a memory note, its path in the library, which is its `id` too. */
  note?: string;
  /** The best message's id; null in a note, or a chat that has none. */
  message: string | null;
  snippet: string;
  snippetMarks: Range[];
  titleMarks: Range[];
  /** Its message was chosen for its meaning, and may hold none of the words. */
  isByMeaning?: boolean;
}

export interface SearchResult {
  hits: SearchHit[];
  /** All the chats that match, however many are listed. */
  total: number;
  /** What was searched for instead, when a word that nothing holds looked like a typo. */
  correction?: string;
  /** Nothing holds all the words, so these hold some of them. */
  isPartial?: boolean;
  /** Why the query could not be run, such as a date that is not one. */
  problem?: string;
}

export interface PreviewRequest {
  /** A hit's `id` and `message`. */
  id: string;
  message: string | null;
  query: string;
  isPartial?: boolean;
  isByMeaning?: boolean;
  /** How many matching messages on from the hit's own, or back. It wraps around. */
  step: number;
}

export interface PreviewMessage {
  id: string;
  role: string;
  isCurrent: boolean;
  text: string;
  marks: Range[];
  code?: Range[];
}

export interface Preview {
  messages: PreviewMessage[];
  /** The current message's place among the matching ones, from 0. */
  position: number;
  matches: number;
}
