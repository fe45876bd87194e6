import type { LibraryThreads } from './library-threads';

/** The picture at `/CHAT/FILE`, an attachment, or at `/CHAT/MESSAGE/N`, one inside the chat file. */
export async function chatImage(
  { store, writer }: LibraryThreads,
  [chat = '', name = '', position]: string[],
): Promise<Uint8Array | undefined> {
  if (position === undefined) return store.readAttachment(chat, name);
  const image = await writer.inlineImage(chat, decodeURIComponent(name), Number(position));
  return image && Buffer.from(image.data, 'base64');
}
