import { plural, withoutCase } from './base/text';
import type { ChatHead } from './chat/schema';
import type { Outline } from './context/outline';

export const LASTING_NOTE = 'memory/MEMORY.md';
/** A line for each change, so that two computers' versions can be united. */
export const PRIVATE_PROJECTS = 'memory/private-projects.jsonl';
export const dailyLogPath = (day: string): string => `memory/daily/${day}.md`;
/** Another program's logs do not say which provider's model wrote them, so no chat may load them. */
export const IMPORTED_LOGS = 'memory/daily/imported';
export const signalsPath = (day: string): string => `memory/signals/${day}.md`;

/** What memory needs to know of a chat. One that has not been sent yet has no id. */
export type MemoryChat = Partial<Pick<ChatHead, 'id' | 'project' | 'private' | 'settings'>> & {
  isTemporary?: boolean;
};

export interface LoadedNote {
  /** In the library. */
  path: string;
  tokens: number;
  /** Tokens that did not fit in the budget. */
  leftOut: number;
  /** Why none of it could be read. */
  problem?: string;
}

export interface LoadedMemory {
  /** For the system prompt. Empty when there is nothing to say. */
  text: string;
  tokens: number;
  /** Those that have anything for this chat. */
  notes: LoadedNote[];
}

export const NO_MEMORY: LoadedMemory = { text: '', tokens: 0, notes: [] };

const MOST_TOKENS = 4000;

/** The tokens that memory may take of a model's window. */
export function memoryBudget(window = Number.POSITIVE_INFINITY): number {
  return Math.min(MOST_TOKENS, Math.floor(window / 4));
}

/** Which notes were loaded, and what was not. */
export function describeMemory({ notes }: LoadedMemory): string {
  const name = ({ path }: LoadedNote): string => path.slice('memory/'.length);
  const loaded = notes.filter(({ tokens }) => tokens > 0);
  const missing = notes.flatMap(
    (note) =>
      note.problem ??
      (note.leftOut ? `About ${plural(note.leftOut, 'token')} of ${name(note)} did not fit.` : []),
  );
  const start =
    loaded.length > 0
      ? `Loaded (${plural(loaded.length, 'file')}): ${loaded.map(name).join(', ')}`
      : 'Nothing loaded';
  return missing.length > 0 ? `${start}. ${missing.join(' ')}` : start;
}

/** A project's one identity. "My App" and "my-app" have the same, and so do "Straße" and "STRASSE". */
export const projectKey = (project: string): string => projectSlug(withoutCase(projectSlug(project)));

export const isSameProject = (one?: string | null, other?: string | null): boolean =>
  !!one && !!other && projectKey(one) === projectKey(other);

/** Names a project's files. The first release tells projects apart by it. */
export function projectSlug(project: string): string {
  const words = project
    .normalize()
    .toLowerCase()
    .split(/[\s\p{Cc}<>:"/\\|?*._-]+/u);
  // Windows keeps these names for devices.
  return (words.filter(Boolean).join('-') || '_').replace(/^(con|prn|aux|nul|com\d|lpt\d)$/, '$1_');
}

/** Where something can be promoted to. */
export const PLACES = ['memory', 'project', 'signal', 'session-only'] as const;

/** A daily log's or a signals file's date. */
export function dayOfNote(path: string): string | undefined {
  return /^memory\/(?:daily|daily\/imported|signals)\/(\d{4}-\d\d-\d\d)\.md$/.exec(path)?.[1];
}

/** What a summary of the chat covers: everything but the excluded exchanges. */
export function wholeOutline({ messages }: Outline): Outline {
  return { messages, focus: 0 };
}

/** The smallest first, each with an even share of what is left, so that a long one starves no other. `fit` returns what it used. */
export function shareOut<Part>(
  parts: Part[],
  room: number,
  sizeOf: (part: Part) => number,
  fit: (part: Part, share: number) => number,
): void {
  for (const [position, part] of parts.toSorted((a, b) => sizeOf(a) - sizeOf(b)).entries())
    room -= fit(part, Math.floor(room / (parts.length - position)));
}
