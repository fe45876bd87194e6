import type { Keep } from '#shared/chat/actions';
import type { Attachment, Chat, Extra, Message, UserFields } from '#shared/chat/schema';
import type { IsWanted, Problem } from '#shared/import-report';
import type { SetUpItem } from '#shared/projects';
import type { Library } from '../../store/library/library';

/** The path of what was pasted or piped. */
export const UNNAMED = '(input)';

/** A file that is being imported, wherever it is: on disk, in an archive or on standard input. */
export interface SourceFile {
  /** With forward slashes; inside an archive, it continues from the archive's own path. */
  path: string;
  /** Where its bytes are on disk, which for an archive's file is a scratch folder. */
  location?: string;
  size: number;
  modified: Date;
  open(): Promise<AsyncIterable<Uint8Array>>;
}

export interface Source extends SourceFile {
  /** The first 64 kB or so, as text. */
  head: string;
  /** All the files of the folder or archive that this one came in. */
  neighbours: SourceFile[];
  /** Whether the user chose this very file, as opposed to a folder or archive that holds it. */
  isChosen?: boolean;
  /** How much of a coding agent's work to read. Only its words, unless it says. */
  keep?: Keep;
}

/** Seconds, milliseconds or date text, as the source has it. */
export type SourceTime = number | string | null | undefined;

/** Fetches a file's bytes. It is called only if the chat is stored, and one file at a time. */
export type LoadBytes = () => Promise<Uint8Array>;

export interface SourceAttachment extends Attachment {
  load?: LoadBytes;
}

export interface SourceMessage extends Omit<Message, 'id' | 'parent' | 'time' | 'attachments'> {
  attachments?: SourceAttachment[];
  /** The source's own id, if that is stable. Without one, the text identifies the message. */
  id?: string;
  /** Null for a root. Left out, it is the message before this one. */
  parent?: string | null;
  time?: SourceTime;
  /** Not shown or stored: it is listed only so that its children find their place in the tree. */
  hidden?: boolean;
  /** The role of a message that is hidden only because we do not know who that is. The user is told. */
  unknownRole?: string;
}

/** A conversation in its source's terms. `toChat` does the rest: ids, dates and the tree. */
export interface SourceChat extends Omit<UserFields, 'title' | 'focus'> {
  agent: string;
  /** Only an id that is unique among all chats of this agent, anywhere. */
  sourceId?: string;
  kind?: Chat['kind'];
  cwd?: string;
  title?: string | null;
  date?: SourceTime;
  updated?: SourceTime;
  messages: SourceMessage[];
  /** The source's id for the end of the active branch. Without a usable one, the newest leaf is taken. */
  leaf?: string | null;
  extra?: Extra;
}

/** A conversation as the importer stores it. */
export interface Reading {
  chat: Chat;
  /** Whether `chat.id` identifies it. Otherwise it is matched to stored chats by its content. */
  isIdentified: boolean;
  /** Whether its dates are the source's own, and not the file's. */
  isDated: boolean;
  /** Files to store with it. Each `attachment` is the very object in `chat`, and gets its `file` then. */
  files?: { attachment: Attachment; load: LoadBytes }[];
  /** What it tells of the user's set-up in its app. */
  setUp?: SetUpItem[];
  /** What could not be kept of it, for the report. */
  loss?: string;
  /**
   * What the source holds in the form of a message, though nobody said it, so that mending can take it out of
   * a stored chat. Only a chat file, which is copied and not read, has no such list.
   */
  omitted?: { id?: string; content: string }[];
  /** Whether it lacks earlier messages that are in a file which was not found. */
  isPartial?: boolean;
  /** Whether its source has erased its earlier messages, so that it goes on from those that are stored. */
  isTail?: boolean;
  /** The chats that it repeats turns of. It is private if one of them is. */
  forkOf?: string[];
  /** The id that it would have, were it not known to be a copy of the chat whose id it has. */
  copyId?: string;
}

/** Something to bring in that is not a chat. A throw fails it alone. */
export interface Task {
  /** What the report counts, in the singular: "memory note". */
  noun: string;
  /** Runs without the lock, once the chats found before it are stored. Returns how many were new. */
  run(library: Library, isWanted: IsWanted): Promise<number>;
}

/** A file that is not read as the first release read it, so that what that stored of it cannot be mended. */
export interface Misread {
  /** The agents that such chats were given. */
  takenFor: string[];
  /** All the text in the file. */
  texts(): AsyncIterable<string>;
}

export type Found = Reading | Task | Misread | Problem;

/** Reads a format in which each conversation is one JSON value. A throw fails that conversation alone. */
export interface RecordReader {
  recognises(record: Record<string, unknown>): boolean;
  read(record: Record<string, unknown>, source: Source): Reading | Promise<Reading>;
}

/** Reads a format in which a conversation is many JSON values, such as one for each message. */
export interface PartReader {
  recognises(record: Record<string, unknown>): boolean;
  read(records: Record<string, unknown>[], source: Source): AsyncIterable<Found>;
}

/** Reads a format that takes a whole file, such as a log of lines or a Markdown page. */
export interface FileReader {
  /** The first release took its files for something else. */
  wasMisread?: boolean;
  recognises(source: Source): boolean;
  read(source: Source): AsyncIterable<Found>;
}
