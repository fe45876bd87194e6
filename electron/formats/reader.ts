import type { Chat, Extra, Message, UserFields } from '#shared/chat/schema';
import type { Problem } from '#shared/import-report';

/** A file that is being imported, wherever it is: on disk, in an archive or on standard input. */
export interface SourceFile {
  /** With forward slashes; inside an archive, it continues from the archive's own path. */
  path: string;
  size: number;
  modified: Date;
  open(): Promise<AsyncIterable<Uint8Array>>;
}

export interface Source extends SourceFile {
  /** The first 64 kB or so, as text. */
  head: string;
  /** All the files of the folder or archive that this one came in. */
  neighbours: SourceFile[];
}

/** Seconds, milliseconds or date text, as the source has it. */
export type SourceTime = number | string | null | undefined;

export interface SourceMessage extends Omit<Message, 'id' | 'parent' | 'time'> {
  /** The source's own id, if that is stable. Without one, the text identifies the message. */
  id?: string;
  /** Null for a root. Left out, it is the message before this one. */
  parent?: string | null;
  time?: SourceTime;
  /** Not shown or stored: it is listed only so that its children find their place in the tree. */
  hidden?: boolean;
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
}

/** Reads a format in which each conversation is one JSON value. A throw fails that conversation alone. */
export interface RecordReader {
  recognises(record: Record<string, unknown>): boolean;
  read(record: Record<string, unknown>, source: Source): Reading;
}

/** Reads a format that takes a whole file, such as a log of lines or a Markdown page. */
export interface FileReader {
  recognises(source: Source): boolean;
  read(source: Source): AsyncIterable<Reading | Problem>;
}
