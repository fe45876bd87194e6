import type { Chat } from '#shared/chat/schema';
import type { FileFormat } from '#shared/export';
import { titled } from '../../formats/writers/names';
import { type ReadAttachment, singleFile, type Writer } from '../../formats/writers/writer';
import type { OutputFolder } from './output-folder';

/** Where the chats of one export go, in one format. */
export interface Destination {
  /** Returns the chat's place in the folder. */
  add(chat: Chat, read: ReadAttachment): Promise<string>;
  /** How many chats may be on their way together, which lets the disk flush them as one. */
  atOnce?: number;
  finish?(): Promise<void>;
}

/** PDF comes with the means of drawing a page, which only the window has. */
export type Format = FileFormat | 'word' | { printToPdf(html: string): Promise<Uint8Array> };

const WRITERS: Record<Exclude<FileFormat, 'dotaios'> | 'word', () => Promise<Writer>> = {
  markdown: async () => (await import('../../formats/writers/markdown')).markdown,
  html: async () => (await import('../../formats/writers/html')).html,
  word: async () => (await import('../../formats/writers/word')).word,
  json: async () => (await import('../../formats/writers/json')).json,
  yaicli: async () => (await import('../../formats/writers/yaicli')).yaicli,
  aico: async () => (await import('../../formats/writers/aico')).aico,
  localgpt: async () => (await import('../../formats/writers/localgpt')).localgpt,
};

export async function destinationFor(format: Format, folder: OutputFolder): Promise<Destination> {
  if (format === 'dotaios') return (await import('./dotaios-folder')).dotaiosFolder(folder);
  const writer = await (typeof format === 'string' ? WRITERS[format]() : pdfWriter(format.printToPdf));
  return {
    atOnce: typeof format === 'string' ? 16 : 1,
    async add(chat, read) {
      const copy = folder.claim((each) => writer.place(chat, each));
      await folder.add(await writer.files(chat, copy, read), new Date(chat.updated));
      return writer.place(chat, copy);
    },
  };
}

async function pdfWriter(print: (html: string) => Promise<Uint8Array>): Promise<Writer> {
  const { pageOf } = await import('../../formats/writers/html');
  return singleFile(titled('pdf'), (chat, read) => print(pageOf(chat, read)));
}
