import filenamify from 'filenamify';
import type { Chat } from '#shared/chat/schema';

/** File systems count bytes, and allow 255 of them. This leaves room for a date, a number and an extension. */
const LONGEST_BYTES = 150;

/** A chat's title as a file name that is legal, and not hidden, on every system. */
export function nameOf({ title }: Pick<Chat, 'title'>, copy: number): string {
  const start = title.normalize().toWellFormed().replace(/\s+/g, ' ');
  const { read } = new TextEncoder().encodeInto(start, new Uint8Array(LONGEST_BYTES));
  const legal = filenamify(start.slice(0, read), { replacement: ' ', maxLength: LONGEST_BYTES });
  const name =
    legal
      .replace(/ +/g, ' ')
      // A leading dash would make it an option in a shell.
      .replace(/^[ .-]+|[ .]+$/g, '')
      // Windows keeps these names for devices, whatever follows a dot.
      .replace(/^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))/i, '$1_') || 'Chat';
  return copy > 1 ? `${name} (${copy})` : name;
}

/** Names a file after the chat's title. */
export function titled(extension: string): (chat: Chat, copy: number) => string {
  return (chat, copy) => `${nameOf(chat, copy)}.${extension}`;
}
