import type { Chat } from '#shared/chat/schema';

export interface OutputFile {
  /** Relative to the export's folder, with forward slashes. */
  path: string;
  data: string | Uint8Array;
  /** A file that is already there under this name will do instead. */
  isOptional?: boolean;
}

/** The bytes of one of the chat's attachments, unless the library has lost them. */
export type ReadAttachment = (file: string) => Buffer | undefined;

/** Turns a chat into one format's files. `copy` counts from 1, and rises while the place is taken. */
export interface Writer {
  /** The file or folder that stands for the chat. */
  place(chat: Chat, copy: number): string;
  files(chat: Chat, copy: number, read: ReadAttachment): OutputFile[] | Promise<OutputFile[]>;
}

/** A format that puts a chat in one file. */
export function singleFile(
  place: Writer['place'],
  render: (
    chat: Chat,
    read: ReadAttachment,
    copy: number,
  ) => OutputFile['data'] | Promise<OutputFile['data']>,
): Writer {
  return {
    place,
    files: async (chat, copy, read) => [{ path: place(chat, copy), data: await render(chat, read, copy) }],
  };
}

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function jsonLinesText(values: unknown[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join('');
}
