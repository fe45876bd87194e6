import { readFile } from 'node:fs/promises';
import { attachmentPath } from '../library/attachments';
import type { LibraryThreads } from './library-threads';

/** The picture at `/image/CHAT/FILE`, an attachment, or at `/image/CHAT/MESSAGE/N`, one inside the chat file. */
export async function chatImage({ reader, writer }: LibraryThreads, [chat = '', name = '', position]: string[]): Promise<Uint8Array | undefined> {
  if (position === undefined) return readFile(attachmentPath(await reader.root(), chat, name));
  const image = await writer.inlineImage(chat, decodeURIComponent(name), Number(position));
  return image && Buffer.from(image.data, 'base64');
}
